/* Baked triangles as a file that another renderer can read. */
#pragma once

#include "src/base/text.h"
#include "src/compile/geometry/geometry.h"

/* Appends the run's triangles as a binary PLY, and gives their number. Corners that are alike
 * become one vertex again, since the other renderer's speed depends on that. */
size_t export_triangles(Text *ply, const BakedGeometry *geometry, const PrimitiveRun *run);
