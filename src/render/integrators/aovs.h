/* Fills the AOVs that describe the surfaces that camera rays hit, if the film has them. They are
 * the same under every integrator. */
#pragma once

#include "src/render/waves.h"

/* Albedo, normals and mattes, from the batch's samples. */
void record_surfaces(Device *device, WaveSet *set, Batch work);

/* Depth, position and texture coordinates, for this many pixels. */
void record_centers(Device *device, WaveSet *set, uint32_t pixel_count);
