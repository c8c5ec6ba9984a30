/* Mixes and opacity are settled by chance, which leaves one plain material or none. A grid may test
 * a primitive many times, and shading must agree with it, so the chance is a hash of the ray's seed
 * and the hit. */
#pragma once

#include "kernels/sampling/hash.h"
#include "kernels/texture/context.h"

/* A sphere is crossed twice, so the place counts as well as the primitive: both of its coordinates,
 * since the crossings of a ray along an axis share one. */
DEVICE uint32_t hit_noise(uint32_t ray_seed, Hit hit)
{
    uint32_t hash = hash_with(hash_with(ray_seed, hit.instance), hit.primitive);
    return hash_with(hash_with(hash, float_bits(hit.uv.x)), float_bits(hit.uv.y));
}

DEVICE bool is_stopped(uint32_t noise, float opacity)
{
    return unit_float(hash_with(noise, 1)) < opacity;
}

typedef enum { IGNORING_OPACITY, HEEDING_OPACITY } OpacityRule;

/* NONE if the surface is not there. */
DEVICE uint32_t resolve_material(const SceneView *scene, uint32_t index, const TextureContext *spot,
                                 uint32_t noise, OpacityRule rule, uint32_t features)
{
    for (;; noise = hash_with(noise, 0)) {
        const Material *material = scene->materials + index;
        if (rule == HEEDING_OPACITY &&
            !is_stopped(noise, share_at(scene, material->opacity, spot, features))) {
            return NONE;
        }
        if (material->kind != MATERIAL_MIX) {
            return index;
        }
        bool takes_second = unit_float(noise) < share_at(scene, material->amount, spot, features);
        index = takes_second ? material->parts[1] : material->parts[0];
    }
}

/* A call keeps all this out of the traversal's registers. */
DEVICE_CALL bool is_solid_at(const SceneView *scene, const Surface *surface, Hit hit,
                             uint32_t ray_seed, uint32_t features)
{
    features = (features | FEATURE_TEXTURES) & scene->features;
    TextureContext spot = texture_context_at(scene, surface, hit, features);
    return resolve_material(scene, surface->material, &spot, hit_noise(ray_seed, hit),
                            HEEDING_OPACITY, features) != NONE;
}

/* For a hit that stopped the ray. */
DEVICE uint32_t material_of_hit(const SceneView *scene, const Surface *surface, Hit hit,
                                uint32_t ray_seed, uint32_t features)
{
    if (scene->materials[surface->material].kind != MATERIAL_MIX) {
        return surface->material;
    }
    TextureContext spot = texture_context_at(scene, surface, hit, features);
    return resolve_material(scene, surface->material, &spot, hit_noise(ray_seed, hit),
                            IGNORING_OPACITY, features);
}
