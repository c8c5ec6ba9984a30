/* Adds every point to every pixel, in the bin of its distance. */
#pragma once

#include "kernels/wavefront/wave.h"

/* Where a pixel's centre is on the camera's plane. Here a pixel is known by its place in the film.
 */
DEVICE Vec2 splat_receiver(const Wave *wave, uint32_t pixel)
{
    const PathSettings *settings = &wave->settings;
    return film_to_plane(&settings->camera,
                         pixel_center(settings, pixel_at_place(settings, pixel)));
}

typedef struct {
    uint32_t bin;
    float weight; /* of the point's colour */
} Splat;

DEVICE Splat splat_of(const Wave *wave, Vec2 receiver, Vec4 point, bool has_falloff)
{
    float x = point.x - receiver.x;
    float y = point.y - receiver.y;
    /* The exact root keeps a whole distance in its own bin. */
    float distance = sqrtf(fmaf(x, x, fmaf(y, y, point.z)));
    const SplatCloud *cloud = &wave->cloud;
    Splat splat = {
        bin_of_length(&wave->bins, distance),
        has_falloff ? quick_power(distance * cloud->per_typical_distance, -cloud->falloff) : 1.0f};
    return splat;
}

/* For each pixel of the batch; its samples are the points. This suits a CPU, whose cache holds the
 * pixel's bins. A card has src/device/cuda/splat.cu. */
DEVICE void splat_pixel(const Wave *wave, uint32_t i)
{
    uint32_t pixel = wave->batch.first_pixel + i;
    Vec2 receiver = splat_receiver(wave, pixel);
    for (uint32_t j = 0; j < wave->batch.sample_count; j++) {
        const SplatPoint *point = wave->cloud.points + wave->batch.first_sample + j;
        Splat splat =
            splat_of(wave, receiver, read_vec4(&point->place), wave->cloud.falloff != 0.0f);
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
