/* Turns shapes into primitives. */
#pragma once

#include "src/compile/compiler.h"

uint32_t part_primitive_count(const Part *part);

/* Takes the unit sphere to a sphere node's own space. */
Transform sphere_from_unit(const Node *node);

/* The cache's geometry for these shapes, baked now if it has none. NULL after a failure. */
const BakedGeometry *bake_geometry(Compiler *compiler, const Parts *parts, bool is_world);
