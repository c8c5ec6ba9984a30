/* How large a model is. */
#pragma once

#include "src/compile/compiler.h"

/* Each counts a mesh once, however often the model places it. */
size_t model_vertex_count(const Model *model);
size_t model_triangle_count(const Model *model);

Transform transform_of_placement(const ModelPlacement *placement);

/* Of the vertices that faces use, or of all where there are no faces. */
Box model_bounds(const Model *model);

/* Scales the model's longest side to `size`, and stands the middle of its base on the origin. */
Transform fitting_transform(ModelSource *source, double size);
