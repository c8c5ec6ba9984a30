/* Flags for what a photon has been through. A photon needs no pdf, so that field holds them. */
#pragma once

#include "kernels/wavefront/path.h"

enum {
    PHOTON_SCATTERED = 1 << 0,   /* so it is not direct light, which shadow rays find */
    PHOTON_DELTA_CHAIN = 1 << 1, /* from a delta light, by delta lobes alone */
    PHOTON_HEAVY = 1 << 2 /* aimed outside the target, with much power; a rough lobe clears it */
};

DEVICE uint32_t photon_history(const Path *path)
{
    return (uint32_t)path->pdf;
}

DEVICE void set_photon_history(Path *path, uint32_t history)
{
    path->pdf = (float)history;
}
