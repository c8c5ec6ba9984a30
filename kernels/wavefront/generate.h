/* Starts new paths at the camera. */
#pragma once

#include "kernels/wavefront/view.h"

/* Whitted's tracer must be free of noise, so all its pixels share one unscrambled Sobol pattern,
 * whose first sample is the pixel's centre. */
DEVICE Vec2 draw_film_sample(const PathSettings *settings, Sampler sampler)
{
    if (settings->integrator != INTEGRATOR_WHITTED) {
        return sample_pair(sampler, DIMENSION_FILM);
    }
    Vec2 u = plain_sobol_pair(sampler);
    return settings->has_box_filter
               ? vec2(u.x + (u.x < 0.5f ? 0.5f : -0.5f), u.y + (u.y < 0.5f ? 0.5f : -0.5f))
               : u;
}

/* The number of the round's fresh path `i`. */
DEVICE uint32_t fresh_number(const Wave *wave, uint32_t i)
{
    return wave->counts->started - wave->counts->fresh + i;
}

DEVICE void start_path(const Wave *wave, uint32_t i, Ray ray, uint32_t features)
{
    const WaveCounts *counts = wave->counts;
    Path path = fresh_path(fresh_number(wave, i), ray.origin, ray.direction);
    path.volume_stack = camera_volume_stack(wave, path.number, features);
    store_path(&wave->paths, counts->paths - counts->fresh + i, &path, features);
}

DEVICE Ray generate_camera_ray(const Wave *wave, uint32_t number)
{
    const PathSettings *settings = &wave->settings;
    Vec2 center = pixel_center(settings, path_pixel(wave, number).number);
    Sampler sampler = path_sampler(wave, number);
    Vec2 offset = sample_filter(settings->has_box_filter, draw_film_sample(settings, sampler));
    Vec2 film = vec2(center.x + offset.x, center.y + offset.y);
    Camera camera = path_camera(wave, number);
    return camera_ray(&camera, film, sample_pair(sampler, DIMENSION_LENS));
}

DEVICE void clear_accumulators(const Wave *wave, uint32_t number)
{
    const PathSettings *settings = &wave->settings;
    Accumulator empty = {broadcast(0.0f), {0.0f}};
    for (uint32_t accumulator = 0; accumulator < settings->accumulators; accumulator++) {
        stream_store(wave->accumulators + number * settings->accumulators + accumulator, empty);
    }
}

/* For each fresh path. */
DEVICE void generate_path(const Wave *wave, uint32_t i, uint32_t features)
{
    uint32_t number = fresh_number(wave, i);
    start_path(wave, i, generate_camera_ray(wave, number), features);
    clear_accumulators(wave, number);
    if (wave->stack_heights) {
        wave->stack_heights[number] = 0;
    }
}
