/* Constants and small functions of floats and their bits. */
#pragma once

#include "kernels/compat.h"

#define PI 3.14159265358979f
#define INV_PI 0.318309886183791f

/* The gap between 1 and the next float. One rounding errs by at most half of this, relatively. */
#define ULP 1.1920929e-7f

#define BELOW_ONE 0.99999994f

DEVICE uint32_t float_bits(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

DEVICE float bits_float(uint32_t bits)
{
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

DEVICE uint32_t min_word(uint32_t a, uint32_t b)
{
    return a < b ? a : b;
}

DEVICE uint32_t max_word(uint32_t a, uint32_t b)
{
    return a > b ? a : b;
}

/* NaN gives `low`. */
DEVICE float clampf(float x, float low, float high)
{
    return minf(maxf(x, low), high);
}

DEVICE float lerpf(float a, float b, float t)
{
    return fmaf(t, b - a, a);
}

DEVICE float square(float x)
{
    return x * x;
}

DEVICE float quick_divide(float a, float b)
{
    return a * quick_inverse(b);
}

/* For values that only rounding can make negative. */
DEVICE float safe_sqrt(float x)
{
    return quick_sqrt(maxf(x, 0.0f));
}

DEVICE float sine_from_cosine(float cosine)
{
    return safe_sqrt(fmaf(-cosine, cosine, 1.0f));
}

/* a b - c d, accurate even when the products nearly cancel (Kahan). */
DEVICE float difference_of_products(float a, float b, float c, float d)
{
    float rounded = c * d;
    float error = fmaf(-c, d, rounded);
    return fmaf(a, b, -rounded) + error;
}
