/* How far apart the points of a cloud are. */
#pragma once

#include "kernels/math/vector.h"

/* The median distance to the nearest neighbour, over a few hundred of the points. Duplicates are
 * not neighbours, so it is 0 only if all the points coincide. */
float median_spacing(const Vec3 *points, size_t count);
