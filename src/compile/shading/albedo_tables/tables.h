/* The parts of the program that fills the tables of kernels/bsdf/albedo.h. */
#pragma once

#include "kernels/bsdf/albedo.h"

static inline float coordinate(int step)
{
    return (float)step / (ALBEDO_STEPS - 1);
}

/* The direction at a step of a curve, in the plane of x and z. */
static inline Vec3 view_at(int step)
{
    float cosine = fmaxf(square(coordinate(step)), 1e-5f);
    return vec3(sine_from_cosine(cosine), 0.0f, cosine);
}

/* Each fills its curves, but for their means. */
void fill_ggx_tables(float *tables);
void fill_anisotropic_tables(float *tables);
void fill_sheen_tables(float *tables);

/* Replaces the mean of each azimuth's curve with the mean over all azimuths. */
void average_azimuths(float *tables);
