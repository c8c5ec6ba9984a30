/* A family is many aligned items that lie so close that only a grid turned their way parts them. */
#pragma once

#include "src/render/grid/partition/items.h"

/* How far a family's members may stray from its axis. */
typedef enum { PARALLEL_FAMILIES, ANY_FAMILIES } FamilyKinds;

/* Reorders the members, and appends each family to `groups`. Gives the rest. */
Members split_families(const Items *items, Members members, FamilyKinds kinds,
                       MemberGroups *groups);
