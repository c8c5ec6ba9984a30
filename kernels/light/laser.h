/* Lasers. Each sample follows the beam of one of them; see kernels/integrators/laser/. */
#pragma once

#include "kernels/medium/volume_stack.h"
#include "kernels/sampling/distributions.h"

typedef struct {
    Vec3 position;
    Vec3 direction;
    Vec3 power;
    bool is_confocal;
    VolumeStack volume_stack; /* at its position; found on the device */
} Laser;

typedef struct {
    Laser *items;     /* repeated for each of the lights' keys */
    const float *cdf; /* by power */
    uint32_t count;
    bool has_confocal;
    bool emits_photons; /* the wave's paths are photons, of which some are still in a beam */
} Lasers;

/* A laser, with its power divided by the probability of choosing it. */
DEVICE Laser choose_laser(const Lasers *lasers, float u, uint32_t key)
{
    uint32_t index = search_cdf(lasers->cdf, lasers->count, u);
    Laser laser = lasers->items[key * lasers->count + index];
    laser.power = scale(laser.power, 1.0f / (lasers->cdf[index + 1] - lasers->cdf[index]));
    return laser;
}
