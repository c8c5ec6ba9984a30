/* Mixes and opacity are resolved stochastically, which leaves one plain material or none. A grid
 * may test a primitive many times, and shading must agree with it, so the random number is a hash
 * of the ray's seed and the hit. */
#pragma once

#include "kernels/sampling/hash.h"
#include "kernels/texture/context.h"

/* A ray intersects a sphere twice, so the uv is hashed as well as the primitive: both coordinates,
 * since the two intersections of a ray along an axis share one. */
DEVICE uint32_t hit_hash(uint32_t ray_seed, Hit hit)
{
    uint32_t hash = hash_with(hash_with(ray_seed, hit.instance), hit.primitive);
    return hash_with(hash_with(hash, float_bits(hit.uv.x)), float_bits(hit.uv.y));
}

DEVICE bool is_opaque_for(uint32_t seed, float opacity)
{
    return unit_float(hash_with(seed, 1)) < opacity;
}

typedef enum { IGNORE_OPACITY, TEST_OPACITY } OpacityRule;

/* NONE if the surface is not there. */
DEVICE uint32_t resolve_material(const SceneView *scene, uint32_t index,
                                 const TextureContext *context, uint32_t seed, OpacityRule rule,
                                 uint32_t features)
{
    for (;; seed = hash_with(seed, 0)) {
        const Material *material = scene->materials + index;
        if (rule == TEST_OPACITY &&
            !is_opaque_for(seed, fraction_at(scene, material->opacity, context, features))) {
            return NONE;
        }
        if (material->kind != MATERIAL_MIX) {
            return index;
        }
        bool takes_second =
            unit_float(seed) < fraction_at(scene, material->amount, context, features);
        index = takes_second ? material->parts[1] : material->parts[0];
    }
}

DEVICE bool resolves_to_material(const SceneView *scene, const Surface *surface, Hit hit,
                                 uint32_t ray_seed, uint32_t features)
{
    TextureContext context = texture_context_at(scene, surface, hit, features);
    return resolve_material(scene, surface->material, &context, hit_hash(ray_seed, hit),
                            TEST_OPACITY, features) != NONE;
}

DEVICE_CALL bool plain_alpha_test(const SceneView *scene, const Surface *surface, Hit hit,
                                  uint32_t ray_seed, uint32_t features)
{
    features = (features | FEATURE_TEXTURES) & scene->features;
    return resolves_to_material(scene, surface, hit, ray_seed,
                                features & ~(FEATURE_VERTEX_ATTRIBUTES | FEATURE_TEXTURE_PROGRAMS));
}

DEVICE_CALL bool full_alpha_test(const SceneView *scene, const Surface *surface, Hit hit,
                                 uint32_t ray_seed)
{
    return resolves_to_material(scene, surface, hit, ray_seed,
                                scene->features | FEATURE_VERTEX_ATTRIBUTES);
}

/* The stochastic alpha test. A call keeps it out of the traversal's registers. */
DEVICE bool passes_alpha_test(const SceneView *scene, const Surface *surface, Hit hit,
                              uint32_t ray_seed, uint32_t features)
{
    return features & FEATURE_VERTEX_ATTRIBUTES
               ? full_alpha_test(scene, surface, hit, ray_seed)
               : plain_alpha_test(scene, surface, hit, ray_seed, features);
}

enum { MAX_WAITING_PARTS = 16 };

/* A walk over the plain materials of a mix, which lasts while `count` is above 0. The lighter part
 * of a mix is followed first, so each part that waits halves the weight, and a short list of them
 * is enough. */
typedef struct {
    uint32_t parts[MAX_WAITING_PARTS];
    float weights[MAX_WAITING_PARTS];
    int count;
} MixWalk;

typedef struct {
    const Material *material; /* a mix only if its weight is too small to follow */
    float weight;             /* the share of all rays that resolve to it */
} MixPart;

DEVICE MixWalk mix_walk_begin(uint32_t material)
{
    MixWalk walk = {{material}, {1.0f}, 1};
    return walk;
}

DEVICE MixPart mix_walk_next(MixWalk *walk, const SceneView *scene, const TextureContext *context,
                             OpacityRule rule)
{
    const float min_weight = 1.0f / (float)(1 << (MAX_WAITING_PARTS - 2));
    for (;;) {
        const Material *material = scene->materials + walk->parts[--walk->count];
        MixPart part = {material, walk->weights[walk->count]};
        if (rule == TEST_OPACITY) {
            part.weight *= fraction_at(scene, material->opacity, context, scene->features);
        }
        if (material->kind != MATERIAL_MIX || part.weight < min_weight) {
            return part;
        }
        float amount = fraction_at(scene, material->amount, context, scene->features);
        uint32_t heavier = amount > 0.5f ? 1 : 0;
        walk->parts[walk->count] = material->parts[heavier];
        walk->weights[walk->count++] = part.weight * maxf(amount, 1.0f - amount);
        walk->parts[walk->count] = material->parts[1 - heavier];
        walk->weights[walk->count++] = part.weight * minf(amount, 1.0f - amount);
    }
}

/* The share of all rays that resolve to a material other than `invisible`. */
DEVICE_CALL float mean_opacity(const SceneView *scene, const Surface *surface, Hit hit)
{
    TextureContext context = texture_context_at(scene, surface, hit, scene->features);
    MixWalk walk = mix_walk_begin(surface->material);
    float sum = 0.0f;
    while (walk.count > 0) {
        MixPart part = mix_walk_next(&walk, scene, &context, TEST_OPACITY);
        sum += part.material->kind == MATERIAL_INVISIBLE ? 0.0f : part.weight;
    }
    return sum;
}

/* For a hit that stopped the ray. */
DEVICE uint32_t material_of_hit(const SceneView *scene, const Surface *surface, Hit hit,
                                uint32_t ray_seed, uint32_t features)
{
    if (scene->materials[surface->material].kind != MATERIAL_MIX) {
        return surface->material;
    }
    TextureContext context = texture_context_at(scene, surface, hit, features);
    return resolve_material(scene, surface->material, &context, hit_hash(ray_seed, hit),
                            IGNORE_OPACITY, features);
}
