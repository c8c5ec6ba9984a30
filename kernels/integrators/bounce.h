/* What a bounce off a surface and one in a medium share: a shadow ray toward a light, and a new
 * direction for the path. */
#pragma once

#include "kernels/integrators/surface_hit.h"
#include "kernels/light/lights.h"

/* The random numbers of one bounce. */
typedef struct {
    LightDraw light;
    uint32_t shadow_seed;
    float lobe;
    Vec2 direction;
    float survival;
} BounceDraw;

DEVICE BounceDraw draw_bounce(const Wave *wave, const Path *path)
{
    Sampler sampler = path_sampler(wave, path->number);
    uint32_t steps = path->steps;
    /* The fourth pair is not used, but fills a CPU's register. */
    float x[4];
    float y[4];
    SIDE_BY_SIDE
    for (uint32_t which = 0; which < 4; which++) {
        Vec2 pair = sample_pair(sampler, step_dimension(steps, (StepDimension)which));
        x[which] = pair.x;
        y[which] = pair.y;
    }
    BounceDraw draw;
    draw.light.choice = x[DIMENSION_CHOICES];
    draw.light.point = vec2(x[DIMENSION_LIGHT], y[DIMENSION_LIGHT]);
    draw.light.noise = sample_bits(sampler, step_dimension(steps, DIMENSION_LIGHT_NOISE));
    draw.shadow_seed = sample_bits(sampler, step_dimension(steps, DIMENSION_SHADOW_SEED));
    draw.lobe = y[DIMENSION_CHOICES];
    draw.direction = vec2(x[DIMENSION_SCATTER], y[DIMENSION_SCATTER]);
    draw.survival = unit_float(sample_bits(sampler, step_dimension(steps, DIMENSION_SURVIVAL)));
    return draw;
}

DEVICE LightSampleContext light_context_at(const SurfaceInteraction *interaction,
                                           const Shading *shading)
{
    LightSampleContext receiver = {offset_ray_origin(interaction->point.contact, shading->normal),
                                   bsdf_transmits(&shading->bsdf) ? broadcast(0.0f)
                                                                  : shading->normal};
    return receiver;
}

typedef struct {
    RayOrigin from;
    Vec4 reach; /* the direction, and t_max */
    Vec3 radiance;
    uint32_t seed;
    uint32_t layer;
} ShadowRay;

DEVICE ShadowRay no_shadow_ray(void)
{
    ShadowRay ray = {{broadcast(0.0f), 0}, vec4(broadcast(0.0f), 0.0f), broadcast(0.0f), 0, 0};
    return ray;
}

DEVICE bool carries_light(const ShadowRay *ray)
{
    return max_component(ray->radiance) > 0.0f;
}

DEVICE ShadowRay shadow_ray_to(const Path *path, const LightSample *light, BsdfEval scatter,
                               RayOrigin from, uint32_t seed)
{
    float weight = light->is_delta ? 1.0f : mis_weight(light->pdf, scatter.pdf);
    ShadowRay ray = {from,
                     light->is_distant ? vec4(light->direction, INFINITY)
                                       : vec4(sub(light->target, from.origin), 1.0f),
                     mul(mul(path->throughput, scatter.value),
                         scale(light->radiance, quick_divide(weight, light->pdf))),
                     seed, path->layer + 1};
    return ray;
}

DEVICE void store_shadow_ray(const Wave *wave, uint32_t slot, const Path *path,
                             const ShadowRay *ray, uint32_t accumulator, uint32_t features)
{
    const ShadowQueue *queue = &wave->shadows;
    uint32_t seed = features & (FEATURE_PASSABLE | FEATURE_SEE_THROUGH) ? ray->seed : 0;
    accumulator += first_accumulator(wave, path->number, ray->layer, features);
    stream_store(queue->origin + slot, vec4(ray->from.origin, bits_float(accumulator)));
    stream_store(queue->direction + slot, ray->reach);
    stream_store(queue->radiance + slot, vec4(ray->radiance, bits_float(seed)));
    if (features & FEATURE_SEE_THROUGH) {
        queue->volume_stack[slot] = ray->from.volume_stack;
    }
    if (features & FEATURE_TRANSIENT) {
        float distance = ray->reach.w * length(xyz(ray->reach));
        queue->length[slot] =
            path->length + optical_length(&wave->scene, ray->from.volume_stack, distance);
    }
}

DEVICE void queue_shadow_ray(const Wave *wave, const Path *path, const ShadowRay *ray,
                             uint32_t accumulator, uint32_t features)
{
    if (carries_light(ray)) {
        store_shadow_ray(wave, claim_slot(&wave->counts->queued.y), path, ray, accumulator,
                         features);
    }
}

/* Russian roulette. The first bounce carries most of the light, so it is spared; after that, a
 * path that has grown dim is ended by chance, and brightened if it survives. */
DEVICE float survival_probability(const SceneView *scene, const Path *path)
{
    const uint32_t spared_bounces = 1;
    const float dim = 0.25f;
    /* What a path loses on its way into a solid, it gets back on its way out. */
    float brightness = max_component(path->throughput) *
                       square(ior_around(scene->volumes, path->volume_stack, NO_VOLUME, true));
    if (!(brightness > 0.0f)) {
        return 0.0f;
    }
    return path->bounces <= spared_bounces ? 1.0f : minf(brightness * (1.0f / dim), 1.0f);
}

/* False if the path ends here. */
DEVICE bool take_bounce(const Wave *wave, Path *path, BsdfSample scatter, RayOrigin from,
                        float u_survival)
{
    path->bounces = min_word(path->bounces + 1, wave->settings.max_bounces);
    path->layer++;
    path->origin = from.origin;
    path->volume_stack = from.volume_stack;
    path->direction = scatter.wi;
    path->throughput = mul(path->throughput, scatter.weight);
    path->pdf = scatter.pdf;
    float chance = survival_probability(&wave->scene, path);
    path->throughput = scale(path->throughput, quick_inverse(chance));
    return u_survival < chance;
}

/* Queues a bounce's shadow ray if it carries light, and the path if it goes on. */
DEVICE void queue_bounce(const Wave *wave, Path *path, bool survives, WordPair receiver,
                         const ShadowRay *shadow, uint32_t features)
{
    bool goes_on = survives && path->steps < MAX_STEPS;
    WordPair slots = claim_slots(&wave->counts->queued, goes_on, carries_light(shadow));
    if (carries_light(shadow)) {
        store_shadow_ray(wave, slots.y, path, shadow, 0, features);
    }
    if (goes_on) {
        store_survivor(wave, slots.x, path, receiver, features);
    }
}
