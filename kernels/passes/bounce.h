/* What a bounce off a surface and one in a medium share: a shadow ray toward a light, and a new
 * direction for the path. */
#pragma once

#include "kernels/lights/lights.h"
#include "kernels/materials/scatter.h"
#include "kernels/passes/path.h"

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
    Vec2 choices = sample_pair(sampler, step_dimension(steps, DIMENSION_CHOICES));
    BounceDraw draw;
    draw.light.choice = choices.x;
    draw.light.point = sample_pair(sampler, step_dimension(steps, DIMENSION_LIGHT));
    draw.light.noise = sample_bits(sampler, step_dimension(steps, DIMENSION_LIGHT_NOISE));
    draw.shadow_seed = sample_bits(sampler, step_dimension(steps, DIMENSION_SHADOW_SEED));
    draw.lobe = choices.y;
    draw.direction = sample_pair(sampler, step_dimension(steps, DIMENSION_SCATTER));
    draw.survival = unit_float(sample_bits(sampler, step_dimension(steps, DIMENSION_SURVIVAL)));
    return draw;
}

/* Where a ray sets out. */
typedef struct {
    Vec3 origin;
    Interior interior;
} Departure;

DEVICE void queue_shadow_ray(const Wave *wave, const Path *path, const LightSample *light,
                             ScatterValue scatter, Departure from, uint32_t seed, uint32_t features)
{
    float weight = light->is_sharp ? 1.0f : mis_weight(light->pdf, scatter.pdf);
    Vec3 radiance = mul(mul(path->throughput, scatter.value),
                        scale(light->radiance, quick_divide(weight, light->pdf)));
    if (!(greatest(radiance) > 0.0f)) {
        return;
    }
    Vec4 reach = light->is_distant ? vec4(light->direction, INFINITY)
                                   : vec4(sub(light->target, from.origin), 1.0f);
    uint32_t slot = claim_slot(&wave->counts->shadows.value);
    stream_store(wave->shadows.origin + slot, vec4(from.origin, bits_float(path->number)));
    stream_store(wave->shadows.direction + slot, reach);
    stream_store(wave->shadows.radiance + slot,
                 vec4(radiance, features & (FEATURE_PASSABLE | FEATURE_SEE_THROUGH)
                                    ? bits_float(seed)
                                    : 0.0f));
    if (features & FEATURE_SEE_THROUGH) {
        wave->shadows.interior[slot] = from.interior;
    }
}

/* Russian roulette. The first bounce carries most of the light, so it is spared; after that, a
 * path that has grown dim is ended by chance, and brightened if it survives. */
DEVICE float survival_chance(const Path *path)
{
    const uint32_t spared_bounces = 1;
    const float dim = 0.25f;
    float brightness = greatest(path->throughput);
    if (!(brightness > 0.0f)) {
        return 0.0f;
    }
    return path->bounces <= spared_bounces ? 1.0f : minf(brightness * (1.0f / dim), 1.0f);
}

DEVICE void queue_bounce(const Wave *wave, Path *path, ScatterSample scatter, Departure from,
                         WordPair receiver, float u_survival)
{
    path->bounces = min_word(path->bounces + 1, wave->settings.max_bounces);
    path->origin = from.origin;
    path->interior = from.interior;
    path->direction = scatter.wi;
    path->throughput = mul(path->throughput, scatter.weight);
    path->pdf = scatter.pdf;
    float chance = survival_chance(path);
    if (u_survival < chance) {
        path->throughput = scale(path->throughput, quick_inverse(chance));
        continue_path(wave, path, receiver);
    }
}
