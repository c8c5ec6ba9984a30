/* Turns the shapes that a few numbers describe into primitives. */
#pragma once

#include "src/compile/compiler.h"

/* Appends the part's primitives, and their run. */
void bake_shape(BakedGeometry *geometry, const Part *part, PrimitiveRun run);

/* Stirs in all of the node's properties that bake_shape reads. */
uint64_t hash_shape(uint64_t hash, const Node *node);

/* What a length becomes; 0 if the transform flattens round things. */
double round_stretch(const Transform *transform);
