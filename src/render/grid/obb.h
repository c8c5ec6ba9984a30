/* Fits OBBs around instances and turned grids. */
#pragma once

#include "src/render/grid/partition/frame.h"

/* Each is `margin` wider on every side than its own rounding needs. */
Primitive obb_around_instance(Matrix to_world, Box own_bounds, float margin);
Primitive obb_around_frame(const GridFrame *frame, float margin);
