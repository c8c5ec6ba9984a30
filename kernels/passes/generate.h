/* Opens a round, and starts new paths at the camera. */
#pragma once

#include "kernels/passes/path.h"

/* One thread: the survivors are this round's paths, and fresh ones get the rest of the queue. */
DEVICE void plan_round(const Wave *wave)
{
    WaveCounts *counts = wave->counts;
    uint32_t waiting = wave->batch.pixel_count * wave->batch.sample_count - counts->started;
    counts->rays += counts->paths + counts->shadows.value;
    counts->fresh = min_word(waiting, wave->capacity - counts->survivors.value);
    counts->started += counts->fresh;
    counts->paths = counts->survivors.value + counts->fresh;
    counts->survivors.value = 0;
    counts->shadows.value = 0;
    counts->paths_taken.value = 0;
    counts->shadows_taken.value = 0;
    for (int kind = 0; kind < SHADE_KIND_COUNT; kind++) {
        counts->sorted[kind].value = 0;
    }
}

/* Whitted's tracer must be free of noise, so all its pixels have one pattern, from the centre out.
 */
DEVICE Vec2 draw_film_place(const PathSettings *settings, Sampler sampler)
{
    if (settings->integrator != INTEGRATOR_WHITTED) {
        return sample_pair(sampler, DIMENSION_FILM);
    }
    Vec2 u = plain_sobol_pair(sampler);
    return settings->has_box_filter
               ? vec2(u.x + (u.x < 0.5f ? 0.5f : -0.5f), u.y + (u.y < 0.5f ? 0.5f : -0.5f))
               : u;
}

/* For each fresh path. */
DEVICE void generate_path(const Wave *wave, uint32_t i, uint32_t features)
{
    const WaveCounts *counts = wave->counts;
    const PathSettings *settings = &wave->settings;
    uint32_t number = counts->started - counts->fresh + i;
    uint32_t pixel = path_pixel(wave, number);
    uint32_t row = pixel / settings->width;
    uint32_t column = pixel % settings->width;
    Sampler sampler = path_sampler(wave, number);
    Vec2 offset = sample_filter(settings->has_box_filter, draw_film_place(settings, sampler));
    Vec2 film = vec2((float)column + 0.5f + offset.x, (float)row + 0.5f + offset.y);
    Ray ray = camera_ray(&settings->camera, film, sample_pair(sampler, DIMENSION_LENS));
    Path path = fresh_path(number, ray.origin, ray.direction);
    path.interior = counts->camera_interior;
    store_path(&wave->paths, counts->paths - counts->fresh + i, &path, features);
    for (uint32_t lane = 0; lane < settings->lanes; lane++) {
        stream_store(wave->radiance + number * settings->lanes + lane, vec4(splat(0.0f), 0.0f));
    }
    if (wave->stack_heights) {
        wave->stack_heights[number] = 0;
    }
}
