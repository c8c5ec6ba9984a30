/* The passes that trace the queued rays among the instances that move. */
#pragma once

#include "kernels/motion/trace.h"
#include "kernels/wavefront/intersect.h"
#include "kernels/wavefront/locate.h"

/* For each path of the round, once it has its hit among what is still. */
DEVICE void intersect_moving(const Wave *wave, uint32_t slot, uint32_t features)
{
    Ray ray = queued_ray(wave, slot, TRACE_PATHS, features);
    uint32_t time = path_time(wave, wave->paths.origin[slot].number, FEATURE_MOTION);
    Hit still = load_hit(&wave->hits, slot, wave->scene.trace_features);
    Hit hit = trace_moving(&wave->scene, ray, time, still, FIND_NEAREST, features);
    store_hit(&wave->hits, slot, hit, FEATURE_INSTANCES);
}

DEVICE uint32_t shadow_time(const Wave *wave, uint32_t slot)
{
    uint32_t number = wave->shadows.origin[slot].accumulator / wave->settings.accumulators;
    return path_time(wave, number, FEATURE_MOTION);
}

/* For each shadow ray, before it meets what is still. One that is blocked is left with no length
 * and no light. */
DEVICE void block_by_moving(const Wave *wave, uint32_t slot, uint32_t features)
{
    Ray ray = queued_ray(wave, slot, TRACE_SHADOWS, features);
    Hit hit = trace_moving(&wave->scene, ray, shadow_time(wave, slot), no_hit(ray.t_max), FIND_ANY,
                           features);
    if (hit.primitive != NONE) {
        wave->shadows.direction[slot].t_max = 0.0f;
        wave->shadows.radiance[slot].color = broadcast(0.0f);
    }
}

/* For each shadow ray, in place of the shadow pass, if it may go through something that moves. It
 * must then meet still and moving surfaces in their order. */
DEVICE void attenuate_through_moving(const Wave *wave, uint32_t slot, uint32_t features)
{
    uint32_t time = shadow_time(wave, slot);
    bool goes_on = true;
    for (uint32_t boundaries = 0; goes_on && boundaries < MAX_SHADOW_BOUNDARIES; boundaries++) {
        Ray ray = queued_ray(wave, slot, TRACE_ATTENUATED_SHADOWS, features);
        goes_on = advance_shadow_ray(wave, slot, trace_at_time(&wave->scene, ray, time), features);
    }
}
