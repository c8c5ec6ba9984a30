/* Flags for what a photon has been through. A photon needs no pdf, so that field holds them. */
#pragma once

#include "kernels/wavefront/path.h"

enum {
    PHOTON_SCATTERED = 1 << 0,   /* so it is not direct light, which shadow rays find */
    PHOTON_DELTA_CHAIN = 1 << 1, /* from a delta light, by delta lobes alone */
    PHOTON_HEAVY = 1 << 2,  /* aimed outside the target, with much power; a rough lobe clears it */
    PHOTON_IN_BEAM = 1 << 3 /* of a laser; such a photon has no other flag */
};

DEVICE uint32_t photon_history(const Path *path)
{
    return (uint32_t)path->pdf;
}

DEVICE void set_photon_history(Path *path, uint32_t history)
{
    path->pdf = (float)history;
}

DEVICE bool is_beam_photon(const Wave *wave, uint32_t slot)
{
    return wave->paths.throughput[slot].pdf == (float)PHOTON_IN_BEAM;
}
