/* Baking: turns shapes into primitives, with their transforms applied. */
#pragma once

#include "src/compile/compiler.h"

uint32_t shape_primitive_count(const PlacedNode *shape);

/* Takes the unit sphere to a sphere node's own space. */
Transform sphere_from_unit(const Node *node);

/* The cache's geometry for these shapes, baked now if it has none. NULL after a failure. */
const BakedGeometry *bake_geometry(Compiler *compiler, const PlacedNodes *shapes, bool is_world);

/* The cache's geometry with this key, or NULL. */
const BakedGeometry *find_geometry(Compiler *compiler, uint64_t key);
