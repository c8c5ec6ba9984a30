/* The splat integrator: adds every point to every pixel, in the bin of its distance. */
#pragma once

#include "kernels/wavefront/wave.h"

/* A pixel's centre on the image plane. `pixel` is an index of the film's planes. */
DEVICE Vec2 pixel_on_plane(const Wave *wave, uint32_t pixel)
{
    const PathSettings *settings = &wave->settings;
    return film_to_plane(&settings->camera,
                         pixel_center(settings, pixel_number_at(settings, pixel)));
}

typedef struct {
    uint32_t bin;
    float weight; /* of the point's colour */
} Splat;

DEVICE Splat splat_of(const Wave *wave, Vec2 on_plane, Vec4 point, bool has_falloff)
{
    float x = point.x - on_plane.x;
    float y = point.y - on_plane.y;
    /* With quick_sqrt, a distance exactly on a bin's edge could fall into the bin before. */
    float distance = sqrtf(fmaf(x, x, fmaf(y, y, point.z)));
    const SplatCloud *cloud = &wave->cloud;
    Splat splat = {
        bin_of_length(&wave->bins, distance),
        has_falloff ? quick_power(distance * cloud->inv_typical_distance, -cloud->falloff) : 1.0f};
    return splat;
}

/* For each pixel of the batch; its samples are the points. This suits a CPU, whose cache holds the
 * pixel's bins. A card has src/device/cuda/splat.cu. */
DEVICE void splat_pixel(const Wave *wave, uint32_t i)
{
    uint32_t pixel = wave->batch.first_pixel + i;
    Vec2 on_plane = pixel_on_plane(wave, pixel);
    for (uint32_t j = 0; j < wave->batch.sample_count; j++) {
        const SplatPoint *point = wave->cloud.points + wave->batch.first_sample + j;
        Splat splat =
            splat_of(wave, on_plane, read_vec4(&point->position), wave->cloud.falloff != 0.0f);
        Vec4 color = read_vec4(&point->color);
        uint64_t *sums = bin_sums(&wave->bins, pixel, splat.bin);
        sums[0] += fixed_point(color.x * splat.weight);
        sums[1] += fixed_point(color.y * splat.weight);
        sums[2] += fixed_point(color.z * splat.weight);
    }
}

/* For each pixel of the batch: the plain image has all the light, that which was dropped too. */
DEVICE void total_bins(const Wave *wave, uint32_t i)
{
    uint32_t pixel = wave->batch.first_pixel + i;
    for (uint32_t channel = 0; channel < 3; channel++) {
        uint64_t total = 0;
        for (uint32_t bin = 0; bin <= wave->bins.count; bin++) {
            total += bin_sums(&wave->bins, pixel, bin)[channel];
        }
        wave->film.sums[3 * (size_t)pixel + channel] = (double)total / (double)wave->bins.per_unit;
    }
}
