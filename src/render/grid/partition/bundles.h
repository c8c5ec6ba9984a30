/* A bundle is a run of long slivers that lie side by side, as in a tessellated pipe. Where many
 * bundles go their own ways, no one grid suits them, so each gets a small one that is turned as it
 * is. Modelling programs write a part's triangles together, so a bundle's ids are neighbours. */
#pragma once

#include "src/render/grid/partition/items.h"

/* If the bundles are worth it, reorders the members to part them. Gives the rest. */
Members split_bundles(const Items *items, Members members, MemberGroups *bundles);
