/* Pearson's chi-square test that sampled directions follow the density claimed for them. */
#pragma once

#include "kernels/math/vector.h"

/* A correct sampler falls below this once in a hundred thousand tests. */
#define CHI_SQUARE_SIGNIFICANCE 1e-5

typedef struct {
    /* Makes a unit direction from three uniform numbers. Returning false gives no direction, which
     * must happen as often as the density's integral falls short of 1. */
    bool (*sample)(const void *context, float u_choice, Vec2 u, Vec3 *direction);
    float (*pdf)(const void *context, Vec3 direction); /* per solid angle */
    const void *context;
    uint32_t seed;

    /* The rest may be left zero. The bins fill a cone, by default the sphere around +Z. A feature
     * narrower than a fiftieth of the cone's half angle can be missed, so narrow it to suit. */
    Vec3 axis;
    float half_angle; /* radians */
    int detail; /* each step halves the narrowest feature that is found, at four times the cost */
    int sample_count; /* 100,000 by default */
} ChiSquareTest;

/* The probability that a correct sampler would fit its density this badly, or worse. It is 0 if a
 * direction or density is not valid, or if there is too little to compare. */
double chi_square_p_value(const ChiSquareTest *test);

/* The index-th of a seeded sequence of independent numbers in [0, 1). */
float seeded_uniform(uint32_t seed, uint32_t index);
