/* Which surfaces a ray passes through: hidden ones, and cut-out parts. */
#pragma once

#include "kernels/materials/resolve.h"

typedef struct ALIGNED(16) {
    uint32_t instance;
    uint32_t first_surface;
    uint32_t ignored;
    uint32_t seed;
} Filter;

/* What is_solid_at would say of a plain material whose opacity is a constant or an image. It makes
 * no call, and one call in a card's traversal would send the whole walk out of its registers. */
DEVICE bool is_solid_under_mask(const SceneView *scene, const Surface *surface, Hit hit,
                                uint32_t ray_seed, uint32_t features)
{
    NumberInput opacity = scene->materials[surface->material].opacity;
    if (opacity.texture != NONE) {
        Vec2 uv = patch_of_hit(scene, surface, hit, features).uv;
        opacity.value *= image_at(scene->textures + opacity.texture, uv).x;
    }
    return is_stopped(hit_noise(ray_seed, hit), opacity.value);
}

DEVICE bool stops_ray(const SceneView *scene, Filter filter, uint32_t tag, uint32_t id, Vec2 uv,
                      uint32_t features)
{
    const Surface *surface = scene->surfaces + filter.first_surface + tag_surface(tag);
    uint32_t flags = read_word(&surface->flags);
    if (flags & filter.ignored) {
        return false;
    }
    if (!(flags & SURFACE_CUT_OUT)) {
        return true;
    }
    Hit hit = {0.0f, uv, id, filter.instance};
    return features & FEATURE_ELABORATE_CUT_OUTS
               ? is_solid_at(scene, surface, hit, filter.seed, features)
               : is_solid_under_mask(scene, surface, hit, filter.seed, features);
}
