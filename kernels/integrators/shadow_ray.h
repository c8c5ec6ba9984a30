/* The shadow rays of next-event estimation. Each carries the radiance that it will add if it is not
 * occluded, so the shadow pass needs nothing of the path. */
#pragma once

#include "kernels/bsdf/scatter.h"
#include "kernels/geometry/interaction.h"
#include "kernels/sampling/distributions.h"
#include "kernels/wavefront/radiance.h"

typedef struct {
    Vec3 origin;
    VolumeStack volume_stack;
    Vec3 direction;
    float t_max;
    Vec3 radiance;
    uint32_t seed;
    uint32_t layer;
} ShadowRay;

DEVICE ShadowRay no_shadow_ray(void)
{
    ShadowRay ray = {broadcast(0.0f), 0, broadcast(0.0f), 0.0f, broadcast(0.0f), 0, 0};
    return ray;
}

DEVICE bool carries_light(const ShadowRay *ray)
{
    return max_component(ray->radiance) > 0.0f;
}

/* Light from below an opaque surface is of no use, so such a context has a normal. Its time is
 * left at 0. */
DEVICE LightSampleContext light_context_at(const SurfaceInteraction *interaction)
{
    Vec3 normal = interaction->facing_normal;
    LightSampleContext context = {offset_ray_origin(interaction->point, normal),
                                  bsdf_transmits(&interaction->bsdf) ? broadcast(0.0f) : normal, 0};
    return context;
}

/* `from` is the path, spawned toward the light, and `scatter` its BSDF or phase function for that
 * direction. The light sample is weighted by MIS against sampling `scatter`. */
DEVICE ShadowRay shadow_ray_to(const Path *from, const LightSample *light, BsdfEval scatter,
                               uint32_t seed)
{
    float weight = light->is_delta ? 1.0f : power_heuristic(light->pdf, scatter.pdf);
    ShadowRay ray = {from->origin,
                     from->volume_stack,
                     light->is_distant ? light->direction : sub(light->target, from->origin),
                     light->is_distant ? INFINITY : 1.0f,
                     mul(mul(from->throughput, scatter.value),
                         scale(light->radiance, quick_divide(weight, light->pdf))),
                     seed,
                     from->layer + 1};
    return ray;
}

/* `accumulator` tells apart the shadow rays of one step of the path. */
DEVICE void store_shadow_ray(const Wave *wave, uint32_t slot, const Path *path,
                             const ShadowRay *ray, uint32_t accumulator, uint32_t features)
{
    const ShadowQueue *queue = &wave->shadows;
    uint32_t seed = features & (FEATURE_HIT_FILTER | FEATURE_TRANSMITTANCE) ? ray->seed : 0;
    accumulator += first_accumulator(wave, path->number, ray->layer, features);
    ShadowOrigin origin = {ray->origin, accumulator};
    ShadowDirection direction = {ray->direction, ray->t_max};
    ShadowRadiance radiance = {ray->radiance, seed};
    stream_store(queue->origin + slot, origin);
    stream_store(queue->direction + slot, direction);
    stream_store(queue->radiance + slot, radiance);
    VolumeStack volume_stack = without_shadowless(wave->scene.volumes, ray->volume_stack, features);
    if (features & FEATURE_TRANSMITTANCE) {
        queue->volume_stack[slot] = volume_stack;
    }
    if (features & FEATURE_TRANSIENT) {
        float distance = ray->t_max * length(ray->direction);
        queue->length[slot] = path->length + optical_length(&wave->scene, volume_stack, distance);
    }
}

DEVICE void queue_shadow_ray(const Wave *wave, const Path *path, const ShadowRay *ray,
                             uint32_t accumulator, uint32_t features)
{
    if (carries_light(ray)) {
        store_shadow_ray(wave, claim_slot(&wave->counts->shadow_rays), path, ray, accumulator,
                         features);
    }
}

/* A bounce's first shadow ray is queued with its path. Under a light guide it has a second, which
 * is queued here and adds to the last accumulator. */
DEVICE void queue_if_second(const Wave *wave, const Path *path, const ShadowRay *ray,
                            uint32_t sample_index, uint32_t features)
{
    if (sample_index > 0) {
        queue_shadow_ray(wave, path, ray, wave->settings.max_shadow_rays - 1, features);
    }
}
