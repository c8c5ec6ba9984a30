/* Which surfaces a ray passes through: hidden ones, and cut-out parts. */
#pragma once

#include "kernels/grid/coincidence.h"
#include "kernels/material/resolve.h"

typedef struct ALIGNED(16) {
    uint32_t instance;
    uint32_t first_surface;
    uint32_t ignored;
    uint32_t seed;
} Filter;

/* A ray, ready to be tested against the primitives of one instance. */
typedef struct {
    ShearedRay sheared;
    Filter filter;
    float t_offset;  /* added to each t; below 0 if the ray misses the instance */
    float t_rounded; /* as in a RankContext */
    const Primitive *primitives;
} LocalRay;

DEVICE RankContext rank_context_of(const LocalRay *ray)
{
    RankContext context = {ray->filter.first_surface, ray->t_rounded};
    return context;
}

/* What passes_alpha_test would say of a plain material whose opacity is a constant or an image. It
 * makes no call, and one call in a card's traversal would send the whole walk out of its registers.
 */
DEVICE bool passes_mask_test(const SceneView *scene, const Surface *surface, Hit hit, Filter filter,
                             uint32_t features)
{
    NumberInput opacity = scene->materials[surface->material].opacity;
    if (opacity.texture != NONE) {
        Vec2 uv = hit_uv(scene, surface, hit, features);
        opacity.value *= image_at(scene->textures + opacity.texture, uv).x;
    }
    return filter.ignored & RAY_HAS_ALPHA_THRESHOLD
               ? opacity.value >= bits_float(filter.seed)
               : is_opaque_for(hit_hash(filter.seed, hit), opacity.value);
}

/* False only if the primitive is sure to stop the ray. */
DEVICE bool may_pass(const SceneView *scene, Filter filter, uint32_t tag)
{
    uint32_t flags = read_word(&scene->surfaces[filter.first_surface + tag_surface(tag)].flags);
    return (flags & (filter.ignored | SURFACE_CUT_OUT)) != 0;
}

DEVICE bool stops_ray(const SceneView *scene, Filter filter, uint32_t tag, uint32_t id, Vec2 uv,
                      uint32_t features)
{
    const Surface *surface = scene->surfaces + filter.first_surface + tag_surface(tag);
    uint32_t flags = read_word(&surface->flags);
    if (flags & filter.ignored) {
        return false;
    }
    if (!(flags & SURFACE_CUT_OUT) || (features & FEATURE_FILLED_CUT_OUTS)) {
        return true;
    }
    Hit hit = {0.0f, uv, id, filter.instance};
    if (!(features & FEATURE_COMPLEX_CUT_OUTS)) {
        return passes_mask_test(scene, surface, hit, filter, features);
    }
    features |= scene->features & FEATURE_VERTEX_ATTRIBUTES;
    return filter.ignored & RAY_HAS_ALPHA_THRESHOLD
               ? mean_opacity(scene, surface, hit) >= bits_float(filter.seed)
               : passes_alpha_test(scene, surface, hit, filter.seed, features);
}

/* The first intersection with a primitive that stops the ray. One whose offset t is past t_max may
 * be left out. The primitive was read with the sheared ray's axes. */
DEVICE Intersection find_stopping(const SceneView *scene, PrimitiveVectors p, uint32_t id,
                                  const ShearedRay *sheared, Filter filter, float t_offset,
                                  float t_max, uint32_t features)
{
    if (!(features & FEATURE_HIT_FILTER)) {
        return intersect_primitive(sheared, p, 0.0f, features);
    }
    float after = 0.0f;
    for (;;) {
        Intersection intersection = intersect_primitive(sheared, p, after, features);
        float t = offset_t(intersection.t, t_offset, features);
        if (!(intersection.t > after && t <= t_max)) {
            return no_intersection();
        }
        if (stops_ray(scene, filter, p.tag, id, intersection.uv, features)) {
            return intersection;
        }
        if (!is_quadric(p, features)) {
            return no_intersection();
        }
        after = intersection.t;
    }
}

/* The same intersection, with the ranked t by which hits are ordered. */
DEVICE Intersection test_primitive(const SceneView *scene, PrimitiveVectors p, uint32_t id,
                                   const LocalRay *ray, float t_max, TraceGoal goal,
                                   uint32_t features)
{
    Intersection intersection =
        find_stopping(scene, p, id, &ray->sheared, ray->filter, ray->t_offset, t_max, features);
    if (!(intersection.t > 0.0f)) {
        return intersection;
    }
    return rank_intersection(scene, &ray->sheared, p, intersection, ray->t_offset, t_max,
                             rank_context_of(ray), goal, features);
}
