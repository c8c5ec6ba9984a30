/* The sRGB transfer function (IEC 61966-2-1), from encoded values in [0, 1] to linear ones. */
#pragma once

#include "kernels/math/scalar.h"

/* For values that are decoded once, as a file is read. */
DEVICE float srgb_to_linear(float encoded)
{
    return encoded <= 0.04045f ? encoded / 12.92f : powf((encoded + 0.055f) / 1.055f, 2.4f);
}

/* For texels, which are decoded at every lookup. The power of 2.4 is the square, times a polynomial
 * in the square root that is within 5e-5 of the rest and exact for white. That is cheaper than
 * powf, or than a table on a card. */
DEVICE float quick_srgb_to_linear(float encoded)
{
    float base = fmaf(encoded - 1.0f, 1.0f / 1.055f, 1.0f);
    float d = quick_sqrt(base) - 1.0f;
    float rest = fmaf(fmaf(fmaf(0.08810165f, d, 0.06819225f), d, 0.06893444f), d, -0.07337522f);
    rest = fmaf(fmaf(rest, d, 0.80038923f), d, 1.0f);
    return encoded <= 0.04045f ? encoded * (1.0f / 12.92f) : square(base) * rest;
}
