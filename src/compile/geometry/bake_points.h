/* Turns a point cloud into spheres. */
#pragma once

#include "src/compile/compiler.h"

/* Appends the shape's primitives, and their run. */
void bake_points(BakedGeometry *geometry, const PlacedNode *shape, PrimitiveRun run);

/* The same for a mesh node's mesh that has points or lines, which become spheres and tubes. */
void bake_points_or_lines(BakedGeometry *geometry, const PlacedNode *shape, PrimitiveRun run);

/* The radius at which the spheres just close up. */
double default_point_radius(const Mesh *mesh);
