/* Merges into a prototype some of what it places: parts that are too small to instance, and
 * instances that overlap heavily, such as a tree's boughs. One geometry then serves every copy of
 * the whole, and a ray visits it once. */
#pragma once

#include "src/compile/geometry/prototypes.h"

bool is_too_small_to_instance(const Prototype *prototype);

/* The world is left alone: its instances are opened on the device, if that pays. */
bool merge_placements(Compiler *compiler, Prototypes *prototypes);
