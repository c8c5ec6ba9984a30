/* The integrators. Each adds a batch, of any size, to the film, and has a file of its own. The
 * waves must hold the scene, the settings and the film. */
#pragma once

#include "src/render/waves.h"

void path_add_samples(Device *device, WaveSet *set, Batch work);
void whitted_add_samples(Device *device, WaveSet *set, Batch work);

/* What the photon integrator keeps beside the waves' map. */
typedef struct {
    uint64_t count; /* for each sample */
    float first_radius;
    float unit_power;
} PhotonSettings;

/* Gives a map whose sources are set its buffers. */
void photon_map_allocate(Device *device, PhotonMap *map, const PhotonSettings *settings,
                         uint32_t bounces);
void photon_map_release(Device *device, const PhotonMap *map);
void photon_add_samples(Device *device, WaveSet *set, const PhotonSettings *settings, Batch work);

/* The batch's samples are points. `pass` is PASS_SPLAT, or PASS_SPLAT_BY_PIXEL to compare with. */
void splat_add_points(Device *device, WaveSet *set, Batch work, Pass pass);
