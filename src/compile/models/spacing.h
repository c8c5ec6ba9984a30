/* How far apart the points of a cloud are. */
#pragma once

#include "kernels/math/vector.h"

/* The median, over a few hundred of the points, of the distance to the nearest other place that has
 * one. 0 if all are in one place. */
float median_spacing(const Vec3 *points, size_t count);
