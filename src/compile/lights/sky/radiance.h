/* The sky's radiance from the ground, for a sun of irradiance 1. It is a sum of lobes, each a phase
 * function of the angle to the sun, times a weight. The weights change slowly across the sky, so
 * they can be interpolated where the radiance itself could not. */
#pragma once

#include "src/compile/lights/sky/diffuse_light.h"

/* Light that the forward lobe scatters n times lies in a lobe of the anisotropy g to the n. The
 * last of these also takes all that is scattered more often. */
enum { FORWARD_LOBES = 8 };
enum {
    LOBE_DIFFUSE,
    LOBE_RAYLEIGH,
    LOBE_BROAD,
    LOBE_FORWARD,
    LOBES = LOBE_FORWARD + FORWARD_LOBES
};

typedef struct {
    Spectrum weights[LOBES];
} SkyLobes;

typedef struct {
    Air air;
    DiffuseLight diffuse;
} Atmosphere;

void atmosphere_init(Atmosphere *atmosphere, double haze);

/* A ray from the ground, for sky_lobes. */
void trace_view(AirRay *view, const Atmosphere *atmosphere, double mu);

/* `cosine` is that of the angle between the view and the sun. */
SkyLobes sky_lobes(const Atmosphere *atmosphere, const AirRay *view, double sun_mu, double cosine);

void lobe_phases(float cosine, float phases[LOBES]);
