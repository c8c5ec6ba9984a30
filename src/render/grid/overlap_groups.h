/* Finds instances that are heaped on one spot, as when a loop forgets to move them. Entering n
 * overlapping OBBs in order takes n squared tests, so an overlap group shares one OBB, and a ray
 * that enters it visits every member. */
#pragma once

#include "kernels/geometry/surface.h"

typedef struct {
    Vec3 center;
    Vec3 half_size;
} Extent;

/* Sets the overlap_step of those in an overlap group. Both arrays start with the world, which is in
 * none. */
void link_overlap_groups(Instance *instances, const Extent *extents, uint32_t count);
