/* Which pixels take samples: those of a crop, and under adaptive sampling those that are noisy. */
#pragma once

#include "src/render/waves.h"

/* Fills the waves' list from the film as it stands, if they have one. Gives how many there are. */
uint32_t list_pixels(Device *device, WaveSet *set);

/* The count of samples after `samples` at which noise is next measured; UINT32_MAX if it never is.
 */
uint32_t next_measurement(const WaveSet *set, uint32_t samples);

/* Counts a batch of all the listed pixels, which must not go past a measurement. Gives how many
 * pixels are listed for the samples that follow. */
uint32_t finish_samples(Device *device, WaveSet *set, Batch work);
