/* The passes that trace rays: loading each from its queue, and acting on its hit. */
#pragma once

#include "kernels/grid/trace.h"
#include "kernels/wavefront/transmittance.h"

typedef enum {
    TRACE_PATHS,
    TRACE_SHADOWS,           /* anything in the way blocks them */
    TRACE_ATTENUATED_SHADOWS /* they go from surface to surface, through thin glass and media */
} TraceJob;

/* A shadow ray that has crossed this many surfaces is taken to be blocked. */
enum { MAX_SHADOW_BOUNDARIES = 4096 };

DEVICE TraceGoal goal_of(TraceJob job)
{
    return job == TRACE_SHADOWS ? FIND_ANY : FIND_NEAREST;
}

DEVICE Ray queued_ray(const Wave *wave, uint32_t slot, TraceJob job, uint32_t features)
{
    bool needs_seed = features & FEATURE_HIT_FILTER;
    if (job != TRACE_PATHS) {
        ShadowDirection direction = stream_load(wave->shadows.direction + slot);
        Ray ray = {wave->shadows.origin[slot].point, direction.vector, direction.t_max,
                   SURFACE_SHADOWLESS, needs_seed ? wave->shadows.radiance[slot].seed : 0};
        return ray;
    }
    PathOrigin origin = stream_load(wave->paths.origin + slot);
    PathDirection direction = stream_load(wave->paths.direction + slot);
    Ray ray = {origin.point, direction.vector, INFINITY,
               progress_bounces(direction.progress) == 0 ? (uint32_t)SURFACE_HIDDEN : 0,
               needs_seed ? ray_seed(wave, origin.number, progress_steps(direction.progress)) : 0};
    if (needs_seed && (wave->scene.features & FEATURE_SHADOWLESS) &&
        passes_shadowless(wave->paths.throughput[slot].pdf)) {
        ray.ignored |= SURFACE_SHADOWLESS;
    }
    if (needs_seed && wave->settings.uses_alpha_threshold) {
        ray.ignored |= RAY_HAS_ALPHA_THRESHOLD;
        ray.seed = float_bits(wave->settings.alpha_threshold);
    }
    return ray;
}

/* For a stage that leaves the rest of a shadow ray's work to a later one. */
DEVICE void block_shadow(const Wave *wave, uint32_t slot)
{
    wave->shadows.direction[slot].t_max = -1.0f;
}

DEVICE bool is_shadow_blocked(const Wave *wave, uint32_t slot)
{
    return wave->shadows.direction[slot].t_max < 0.0f;
}

/* True if the slot now holds the next part of the same ray. */
DEVICE bool finish_ray(const Wave *wave, uint32_t slot, Hit hit, TraceJob job, uint32_t features)
{
    if (job == TRACE_ATTENUATED_SHADOWS) {
        return attenuate_shadow_ray(wave, slot, hit);
    }
    if (job == TRACE_PATHS) {
        store_hit(&wave->hits, slot, hit, features);
    } else if (hit.primitive == NONE) {
        uint32_t accumulator = stream_load(wave->shadows.origin + slot).accumulator;
        add_shadow_radiance(wave, slot, accumulator,
                            stream_load(wave->shadows.radiance + slot).color);
    }
    return false;
}
