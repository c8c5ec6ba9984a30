/* The scale of a transient film's fixed-point sums. */
#pragma once

#include "src/compile/scene.h"
#include "src/render/waves.h"

/* What a radiance of 1 adds to a bin: a power of two. It is found from a thumbnail of the whole
 * picture, whatever the crop, for which it aims the waves at a film of its own. */
bool choose_bin_unit(Device *device, WaveSet *set, const Scene *scene, float *per_unit,
                     Error *error);
