/* The two passes that trace rays: where each gets a ray, and what it does with the answer. */
#pragma once

#include "kernels/grid/trace.h"
#include "kernels/passes/wave.h"

/* FIND_NEAREST serves the paths, and FIND_ANY the shadow rays. */
DEVICE Ray queued_ray(const Wave *wave, uint32_t slot, TraceGoal goal)
{
    if (goal == FIND_ANY) {
        Vec4 direction = stream_load(wave->shadows.direction + slot);
        Ray ray = {xyz(read_vec4(wave->shadows.origin + slot)), xyz(direction), direction.w, 0};
        return ray;
    }
    Vec4 direction = stream_load(wave->paths.direction + slot);
    bool is_from_camera = float_bits(direction.w) == 0;
    Ray ray = {xyz(stream_load(wave->paths.origin + slot)), xyz(direction), INFINITY,
               is_from_camera ? (uint32_t)SURFACE_HIDDEN : 0};
    return ray;
}

DEVICE void finish_ray(const Wave *wave, uint32_t slot, Hit hit, TraceGoal goal, uint32_t features)
{
    if (goal == FIND_NEAREST) {
        Vec4 place = {hit.t, hit.uv.x, hit.uv.y, bits_float(hit.primitive)};
        stream_store(wave->hits.place + slot, place);
        if (features & FEATURE_INSTANCES) {
            wave->hits.instance[slot] = hit.instance;
        }
    } else if (hit.primitive == NONE) {
        uint32_t number = float_bits(stream_load(wave->shadows.origin + slot).w);
        gather_light(wave, number, xyz(stream_load(wave->shadows.radiance + slot)));
    }
}

DEVICE void trace_queued(const Wave *wave, uint32_t slot, TraceGoal goal, uint32_t features)
{
    Hit hit = trace_ray(&wave->scene, queued_ray(wave, slot, goal), goal, features);
    finish_ray(wave, slot, hit, goal, features);
}
