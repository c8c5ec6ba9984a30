/* Parts the bulk of some items from those that are far larger, or far away. */
#pragma once

#include "src/render/grid/partition/items.h"

typedef struct {
    Members members;
    Box bounds;
} Core;

/* Moves the core to the front of the members; it is all of them unless a split pays. The rest are
 * taken to cost a test each if there are at most `loose_room`, and otherwise a visit. */
Core split_core(const Items *items, Members members, uint32_t loose_room);
