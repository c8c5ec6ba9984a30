/* The scale of a transient film's fixed-point sums. */
#pragma once

#include "src/scene/scene.h"

/* What a radiance of 1 adds to a bin: a power of two. `mean` is that of a thumbnail of the picture,
 * which may have missed every light. */
float bin_units_per_radiance(const Scene *scene, double mean);
