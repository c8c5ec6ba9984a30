/* The sRGB transfer function (IEC 61966-2-1), from encoded values in [0, 1] to linear ones. */
#pragma once

#include "kernels/math/scalar.h"

/* The curve is a line of this slope up to the knee, and then a power of an offset value. */
#define SRGB_KNEE 0.04045
#define SRGB_SLOPE 12.92
#define SRGB_OFFSET 0.055
#define SRGB_SCALE 1.055
#define SRGB_GAMMA 2.4

#define DEFINE_SRGB_TO_LINEAR(name, Real, power)                           \
    DEVICE Real name(Real encoded)                                         \
    {                                                                      \
        Real base = (encoded + (Real)SRGB_OFFSET) / (Real)SRGB_SCALE;      \
        return encoded <= (Real)SRGB_KNEE ? encoded / (Real)SRGB_SLOPE     \
                                          : power(base, (Real)SRGB_GAMMA); \
    }

/* For values that are decoded once: a file's are floats, and the scene language's are doubles. */
DEFINE_SRGB_TO_LINEAR(srgb_to_linear, float, powf)
DEFINE_SRGB_TO_LINEAR(srgb_to_linear_double, double, pow)

/* For texels, which are decoded at every lookup. The power of 2.4 is the square, times a polynomial
 * in the square root that is within 5e-5 of the rest and exact for white. That is cheaper than
 * powf, or than a table on a card. */
DEVICE float quick_srgb_to_linear(float encoded)
{
    float base = fmaf(encoded - 1.0f, 1.0f / (float)SRGB_SCALE, 1.0f);
    float d = quick_sqrt(base) - 1.0f;
    float rest = fmaf(fmaf(fmaf(0.08810165f, d, 0.06819225f), d, 0.06893444f), d, -0.07337522f);
    rest = fmaf(fmaf(rest, d, 0.80038923f), d, 1.0f);
    return encoded <= (float)SRGB_KNEE ? encoded * (1.0f / (float)SRGB_SLOPE) : square(base) * rest;
}
