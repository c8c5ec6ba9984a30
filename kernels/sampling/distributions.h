/* Warps from the unit square to other domains, discrete choices, and the MIS weight. Directions are
 * around +Z. */
#pragma once

#include "kernels/math/vector.h"

/* A point on the unit circle, for u in [0, 1). */
DEVICE Vec2 sample_circle(float u)
{
    Vec2 p;
    quick_sin_cos(fmaf(u, 2.0f * PI, -PI), &p.y, &p.x);
    return p;
}

/* Uniform in the unit disk. Squares map to rings, which keeps strata compact. Shirley and Chiu,
 * "A Low Distortion Map Between Disk and Square", 1997. */
DEVICE Vec2 sample_disk(Vec2 u)
{
    float x = fmaf(u.x, 2.0f, -1.0f);
    float y = fmaf(u.y, 2.0f, -1.0f);
    bool is_wide = fabsf(x) > fabsf(y);
    float radius = is_wide ? x : y;
    float slope = radius == 0.0f ? 0.0f : quick_divide(is_wide ? y : x, radius);
    float sine;
    float cosine;
    quick_sin_cos(slope * (PI / 4.0f), &sine, &cosine);
    return is_wide ? vec2(radius * cosine, radius * sine) : vec2(radius * sine, radius * cosine);
}

/* The density is z / pi, and z is never 0. */
DEVICE Vec3 sample_cosine_hemisphere(Vec2 u)
{
    Vec2 p = sample_disk(u);
    return vec3(p.x, p.y, quick_sqrt(maxf(1.0f - fmaf(p.x, p.x, p.y * p.y), ULP)));
}

/* Uniform in a cone. Its size is given as 1 - cos(half angle), which keeps narrow cones accurate;
 * 2 is the whole sphere. */
DEVICE Vec3 sample_cone(Vec2 u, float versine)
{
    float drop = u.x * versine;
    float sine = safe_sqrt(drop * (2.0f - drop));
    Vec2 around = sample_circle(u.y);
    return vec3(sine * around.x, sine * around.y, 1.0f - drop);
}

DEVICE float cone_pdf(float versine)
{
    return quick_inverse(2.0f * PI * versine);
}

/* Uniform barycentric coordinates. Heitz, "A Low-Distortion Map Between Triangle and Square",
 * 2019. */
DEVICE Vec2 sample_triangle(Vec2 u)
{
    float half = 0.5f * minf(u.x, u.y);
    return vec2(u.x - half, u.y - half);
}

/* From -1 to 1, with the density 1 - |x|. */
DEVICE float sample_tent(float u)
{
    float rise = quick_sqrt(2.0f * minf(u, 1.0f - u));
    return u < 0.5f ? rise - 1.0f : 1.0f - rise;
}

/* Chooses with the given probability, and stretches u so that it is uniform again. */
DEVICE bool choose(float *u, float probability)
{
    bool chosen = *u < probability;
    float stretched =
        chosen ? quick_divide(*u, probability) : quick_divide(*u - probability, 1.0f - probability);
    *u = minf(stretched, BELOW_ONE);
    return chosen;
}

/* In proportion to a colour that is not black. */
DEVICE Vec3 channel_probabilities(Vec3 color)
{
    return scale(color, quick_inverse(3.0f * average(color)));
}

/* The probabilities sum to 1 but for rounding, which must not choose a channel that has none. */
DEVICE uint32_t choose_channel(Vec3 probabilities, float u)
{
    if (u >= probabilities.x + probabilities.y && probabilities.z > 0.0f) {
        return 2;
    }
    return u >= probabilities.x && probabilities.y > 0.0f ? 1 : 0;
}

/* The last cell that starts at or before u, by binary search; the first if there is none. */
DEVICE uint32_t search_cdf(const float *cdf, uint32_t cells, float u)
{
    uint32_t low = 0;
    for (uint32_t span = cells; span > 1;) {
        uint32_t half = span / 2;
        low += cdf[low + half] <= u ? half : 0;
        span -= half;
    }
    return low;
}

/* The MIS weight of a sample drawn with `pdf` > 0 when another strategy would draw it with
 * `other_pdf`. Veach's power heuristic, arranged so that huge densities do not overflow. */
DEVICE float power_heuristic(float pdf, float other_pdf)
{
    return quick_inverse(1.0f + square(quick_divide(other_pdf, pdf)));
}
