/* What is to be sorted into grids, as the host sees it. */
#pragma once

#include "kernels/grid/build.h"
#include "src/base/array.h"

typedef struct {
    GridContent content;
    const Primitive *shapes; /* primitives or OBBs, by id */
    OpenedItems opened;      /* in their place, for GRID_OF_OPENED */
} Items;

/* Some of the items' ids, in rising order. They are a part of an array that is owned elsewhere. */
typedef struct {
    uint32_t *ids;
    uint32_t count;
} Members;

typedef ARRAY(Members) MemberGroups;

Hull item_hull(const Items *items, uint32_t id, Vec3 origin);

/* Empty for a primitive that no ray can hit. */
Box item_bounds(const Items *items, uint32_t id);

Box members_bounds(const Items *items, Members members);

/* The i-th of `size` members that are spread over them all. It depends on nothing else. */
uint32_t sample_member(Members members, uint32_t i, uint32_t size);

/* Reorders the members by their labels, and keeps each label's in rising order. It appends a group
 * for each label below `group_count`, and gives the rest: those with any higher label. */
Members split_by_label(Members members, const uint32_t *labels, uint32_t group_count,
                       MemberGroups *groups);
