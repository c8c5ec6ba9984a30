/* Turns analytic shapes, such as spheres, boxes and quads, into primitives. */
#pragma once

#include "src/compile/compiler.h"

/* Appends the shape's primitives, and their run. */
void bake_analytic_shape(BakedGeometry *geometry, const PlacedNode *shape, PrimitiveRun run);

/* Goes on from `hash` with all of the node's properties that bake_analytic_shape reads. */
uint64_t hash_analytic_shape(uint64_t hash, const Node *node);

/* The scale factor of a similarity; 0 for any other transform. */
double uniform_scale(const Transform *transform);
