/* A card traces the world's grid and the instances one after the other; see device/cuda/trace.cu.
 * The level that hides more of the other should go first: the walls of a hut in a forest, but the
 * trees on a hillside. The image is the same either way, so a long render times both. */
#pragma once

#include "src/render/wavefront.h"

/* If the order is still open and the work is long enough, this traces the work's first samples to
 * choose it. Gives the work that is left. */
Batch choose_level_order(Device *device, WaveSet *set, Batch work);
