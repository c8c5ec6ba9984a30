/* What scenes ask about a model, worked out once and cached with it. */
#pragma once

#include "src/compile/transform.h"
#include "src/import/model.h"

typedef struct {
    size_t vertex_count; /* this and the next count a mesh once, however often it is placed */
    size_t triangle_count;
    uint32_t *mesh_uses;      /* the number of placements of each mesh */
    bool has_points_or_lines; /* that a mesh node draws */
    bool is_far_from_origin;  /* for its size, as a georeferenced scan is */
    Box bounds;               /* empty until fit_transform needs it */
} ModelInfo;

ModelInfo model_info_make(const Model *model);
void model_info_free(ModelInfo *info);

/* The memory that the model holds, but for names and the like. */
size_t model_bytes(const Model *model);

Transform transform_of_placement(const ModelPlacement *placement);

/* The bounds of the vertices that faces use, or of all of them where there are no faces. */
Box model_bounds(const Model *model);

/* Scales the model's longest side to `size`, and puts its centre, or else the middle of its base,
 * on the origin. */
Transform fit_transform(const Model *model, ModelInfo *info, double size, bool is_centered);
