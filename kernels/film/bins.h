/* A transient film: a histogram of radiance by optical path length, for each pixel. Many threads
 * add to one bin, so the sums are in fixed point, where the order of the additions does not matter.
 */
#pragma once

#include "kernels/math/vector.h"

typedef struct {
    uint64_t *sums; /* red, green and blue, for each of a pixel's bins and one more; or NULL */
    uint32_t count;
    float start;
    float inv_width;
    float per_unit; /* what a radiance of 1 adds */
    uint32_t clamps;
    uint32_t unwarps;
} Bins;

/* The bin after the last takes what is dropped. */
DEVICE uint32_t bin_of_length(const Bins *bins, float length)
{
    float position = (length - bins->start) * bins->inv_width;
    if (bins->clamps) {
        return (uint32_t)clampf(position, 0.0f, (float)bins->count - 1.0f);
    }
    return position >= 0.0f && position < (float)bins->count ? (uint32_t)position : bins->count;
}

DEVICE uint64_t *bin_sums(const Bins *bins, uint32_t pixel, uint32_t bin)
{
    return bins->sums + 3 * ((size_t)pixel * (bins->count + 1) + bin);
}

/* The cap keeps one firefly from overflowing its sum. */
DEVICE uint64_t fixed_point(float units)
{
    return (uint64_t)rintf(clampf(units, 0.0f, 1e15f));
}

DEVICE void add_to_bin(const Bins *bins, uint32_t pixel, float length, Vec3 radiance)
{
    uint32_t bin = bin_of_length(bins, length);
    if (bin < bins->count) {
        uint64_t *sums = bin_sums(bins, pixel, bin);
        add_to_pixel(sums, fixed_point(radiance.x * bins->per_unit));
        add_to_pixel(sums + 1, fixed_point(radiance.y * bins->per_unit));
        add_to_pixel(sums + 2, fixed_point(radiance.z * bins->per_unit));
    }
}
