/* What scattering at a surface and in a medium share: the random numbers, the update of the path,
 * Russian roulette, and queueing the two rays that result. */
#pragma once

#include "kernels/integrators/shadow_ray.h"

/* The random numbers of one bounce. */
typedef struct {
    LightDraw light;
    uint32_t shadow_seed;
    float lobe;
    Vec2 direction;
    float roulette;
} BounceDraw;

DEVICE BounceDraw draw_bounce(const Wave *wave, const Path *path)
{
    Sampler sampler = path_sampler(wave, path->number);
    uint32_t steps = path->steps;
    /* The fourth pair is not used, but lets gcc fill a vector register. */
    float x[4];
    float y[4];
    VECTORIZE
    for (uint32_t which = 0; which < 4; which++) {
        Vec2 pair = sample_pair(sampler, step_dimension(steps, (StepDimension)which));
        x[which] = pair.x;
        y[which] = pair.y;
    }
    BounceDraw draw;
    draw.light.choice = x[DIMENSION_CHOICES];
    draw.light.point = vec2(x[DIMENSION_LIGHT], y[DIMENSION_LIGHT]);
    draw.light.seed = sample_bits(sampler, step_dimension(steps, DIMENSION_LIGHT_SEED));
    draw.light.sample_index = 0;
    draw.shadow_seed = sample_bits(sampler, step_dimension(steps, DIMENSION_SHADOW_SEED));
    draw.lobe = y[DIMENSION_CHOICES];
    draw.direction = vec2(x[DIMENSION_SCATTER], y[DIMENSION_SCATTER]);
    draw.roulette = unit_float(sample_bits(sampler, step_dimension(steps, DIMENSION_ROULETTE)));
    return draw;
}

/* Counts the bounce of a path whose new ray has been spawned. */
DEVICE void apply_bounce(const Wave *wave, Path *path, BsdfSample scatter)
{
    path->bounces = min_word(path->bounces + 1, wave->settings.max_bounces);
    path->layer++;
    path->throughput = mul(path->throughput, scatter.weight);
    path->pdf = scatter.pdf;
}

/* In proportion to the throughput, once that is below a threshold. The first bounce carries most of
 * the light, so it is spared. */
DEVICE float survival_probability(const SceneView *scene, const Path *path)
{
    const uint32_t spared_bounces = 1;
    const float threshold = 0.25f;
    /* Refraction into a solid scales the throughput by 1 / eta^2, which the way out will undo. */
    float throughput = max_component(path->throughput) *
                       square(ior_around(scene->volumes, path->volume_stack, NO_VOLUME, true));
    if (!(throughput > 0.0f)) {
        return 0.0f;
    }
    return path->bounces <= spared_bounces ? 1.0f : minf(throughput * (1.0f / threshold), 1.0f);
}

/* True if the path survives. Its throughput is divided by the probability of that. */
DEVICE bool russian_roulette(const SceneView *scene, Path *path, float u)
{
    float probability = survival_probability(scene, path);
    path->throughput = scale(path->throughput, quick_inverse(probability));
    return u < probability;
}

/* Queues a bounce's shadow ray if it carries light, and the path if it goes on. */
DEVICE void queue_bounce(const Wave *wave, Path *path, bool survives, PackedLightContext context,
                         const ShadowRay *shadow, uint32_t features)
{
    WaveCounts *counts = wave->counts;
    bool goes_on = survives && path->steps < MAX_STEPS;
    WordPair slots =
        claim_slots(&counts->survivors, &counts->shadow_rays, goes_on, carries_light(shadow));
    uint32_t survivor_slot = slots.x;
    uint32_t shadow_slot = slots.y;
    if (carries_light(shadow)) {
        store_shadow_ray(wave, shadow_slot, path, shadow, 0, features);
    }
    if (goes_on) {
        if (path->pdf > 0.0f) {
            path->volume_stack =
                without_shadowless(wave->scene.volumes, path->volume_stack, features);
        }
        store_survivor(wave, survivor_slot, path, context, features);
    }
}
