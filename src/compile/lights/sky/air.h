/* The Earth's air: what it is made of, and what a ray meets on its way through. It is a round
 * shell that bends no light. Lengths are in kilometres, and `mu` is the cosine of a direction's
 * angle to the zenith. */
#pragma once

#include <stdbool.h>

#include "src/compile/lights/sky/spectrum.h"

#define GROUND_RADIUS 6371.0
#define AIR_HEIGHT 100.0

/* The ground is drawn black, but it lights the air above it as land does. */
#define GROUND_ALBEDO 0.15f

/* The sun's angular radius, in radians. */
#define SUN_RADIUS (0.265 * M_PI / 180)

/* Aerosols scatter into two Henyey-Greenstein lobes, with a mean cosine of 0.69 in all. */
#define FORWARD_SHARE 0.7f
#define FORWARD_ANISOTROPY 0.85f
#define BROAD_ANISOTROPY 0.3f

/* How much there is of each constituent, where 1 is all that lies above a place on the ground. */
typedef struct {
    float molecules;
    float aerosols;
    float ozone;
} Amounts;

/* The optical depths of an amount of 1. */
typedef struct {
    Spectrum rayleigh; /* the molecules' scattering */
    Spectrum aerosol_forward;
    Spectrum aerosol_broad;
    Spectrum aerosol_absorption;
    Spectrum ozone_absorption;
} Air;

Air air_with_haze(double haze);

/* The amounts in a kilometre, at this height. */
Amounts air_density(double height);

/* The optical depth of scattering, but for the forward lobe's. */
Spectrum wide_scattering(const Air *air, Amounts amounts);

/* The transmittance, if light that the forward lobe scatters is taken to go straight on. That
 * leaves scattering that is nearly isotropic. Joseph, Wiscombe and Weinman, "The Delta-Eddington
 * Approximation for Radiative Flux Transfer", 1976. */
Spectrum reduced_transmittance(const Air *air, Amounts amounts);

/* Of light that is not scattered at all. */
Spectrum direct_transmittance(const Air *air, Amounts amounts);

/* What lies between a point and the sun. */
typedef struct {
    Amounts amounts;
    float visible; /* the share of the disc that the Earth does not hide */
} SunPath;

SunPath path_to_sun(double radius, double sun_mu);

/* That of a ray from this radius that grazes the ground. */
double horizon_mu(double radius);

enum { MAX_AIR_STEPS = 48 };

typedef struct {
    double distance; /* from the ray's origin */
    double radius;
    Amounts amounts;       /* within the step */
    float aerosols_before; /* between the origin and the step's middle */
    Spectrum reach;        /* the mean reduced transmittance from the step to the origin */
} AirStep;

/* A ray in steps, up to space or the ground. */
typedef struct {
    AirStep steps[MAX_AIR_STEPS];
    int count;
    bool meets_ground;
    double length;
    Spectrum transmittance; /* the reduced one, of it all */
} AirRay;

/* It takes `count` steps on its way down, and as many on its way up. */
void trace_air(AirRay *ray, const Air *air, double radius, double mu, int count);
