/* Finds the places where items are too small and many for their cluster's lattice. */
#pragma once

#include "src/render/grid/partition/items.h"

typedef struct {
    Members members;
    Box bounds;
} DenseGroup;

typedef ARRAY(DenseGroup) DenseGroups;

/* Moves each such group's members to the front, and gives the rest. A group is at most about a
 * quarter of the size of `bounds`. */
Members split_dense_groups(const Items *items, Members members, Box bounds, DenseGroups *groups);
