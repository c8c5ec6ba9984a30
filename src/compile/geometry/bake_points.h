/* Turns a point cloud into spheres. */
#pragma once

#include "src/compile/compiler.h"

/* Appends the part's primitives, and their run. */
void bake_points(BakedGeometry *geometry, const Part *part, PrimitiveRun run);
