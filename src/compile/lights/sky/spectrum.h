/* Sunlight in the air, at a few wavelengths, as a share of what it is outside. Three would not do:
 * at dusk, the air's transmittance changes manyfold across each channel. */
#pragma once

#include "kernels/math/vector.h"

enum { WAVELENGTHS = 12 };

typedef struct {
    float at[WAVELENGTHS];
} Spectrum;

/* In nanometres. */
static inline double wavelength(int index)
{
    return 410 + 25 * index;
}

static inline void spectrum_add(Spectrum *restrict sum, const Spectrum *term, float factor)
{
    for (int i = 0; i < WAVELENGTHS; i++) {
        sum->at[i] += factor * term->at[i];
    }
}

static inline void spectrum_add_product(Spectrum *restrict sum, const Spectrum *a,
                                        const Spectrum *b, float factor)
{
    for (int i = 0; i < WAVELENGTHS; i++) {
        sum->at[i] += factor * a->at[i] * b->at[i];
    }
}

/* It is 0 long before it would be subnormal, which is slow to compute with. */
static inline float transmittance_at_depth(float depth)
{
    return depth < 25.0f ? expf(-depth) : 0.0f;
}

/* Over all depths from 0 to this. */
static inline float mean_transmittance(float depth)
{
    return depth < 1e-2f ? 1.0f - 0.5f * depth : (1.0f - transmittance_at_depth(depth)) / depth;
}

/* What each wavelength adds to a colour, such that the sun outside the air is white. */
typedef struct {
    Vec3 at[WAVELENGTHS];
} SunColors;

SunColors sun_colors(void);

/* Outside the gamut, a component is negative. */
Vec3 spectrum_color(const SunColors *colors, const Spectrum *spectrum);
