/* Interpolates between two transforms. Each is split into a rotation and a stretch, and the
 * rotation goes the shorter way round. Shoemake and Duff, "Matrix Animation and Polar
 * Decomposition", 1992.
 */
#pragma once

#include "src/compile/transform.h"

/* In radians. */
double turn_between(const Transform *from, const Transform *to);

/* The point, in the transforms' own space, whose path through them is the straightest. A matrix
 * does not say what it turns about, and this stands in for that. */
Double3 find_pivot(const Transform *keys, uint32_t count);

/* The pivot moves in a straight line, and all else turns about it. */
Transform blend_transforms(const Transform *from, const Transform *to, double fraction,
                           Double3 pivot);
