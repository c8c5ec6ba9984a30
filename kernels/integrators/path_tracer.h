/* One step of a path, for each kind of thing that can happen to its ray. */
#pragma once

#include "kernels/integrators/bounce.h"
#include "kernels/integrators/emission.h"
#include "kernels/integrators/photon/estimate.h"
#include "kernels/medium/phase.h"

DEVICE ShadowRay sample_direct_light(const Wave *wave, const Path *path,
                                     const SurfaceInteraction *interaction, const Shading *shading,
                                     const BounceDraw *draw, uint32_t features)
{
    LightSample light =
        sample_lights(&wave->scene, light_context_at(interaction, shading), draw->light, features);
    if (!(light.pdf > 0.0f)) {
        return no_shadow_ray();
    }
    RayOrigin from = spawn_ray(path, interaction, light.direction, bsdf_transmits(&shading->bsdf));
    return shadow_ray_to(path, &light, shading_eval(shading, light.direction), from,
                         draw->shadow_seed);
}

DEVICE void shade_surface(const Wave *wave, uint32_t slot, Path *path, Hit hit, BsdfKind kind,
                          uint32_t features)
{
    SurfaceInteraction interaction = interaction_at_hit(wave, slot, path, hit, features);
    gather_emission(wave, slot, path, &interaction, features);
    /* The last light sample saw through windows, so the ray that shares its light must as well. */
    bool is_spent = path->bounces == wave->settings.max_bounces;
    if (is_spent && !(kind == BSDF_GLASS && path->pdf > 0.0f)) {
        return;
    }
    Shading shading =
        shading_at(&wave->scene, &interaction, negate(path->direction), kind, features);
    BounceDraw draw = draw_bounce(wave, path);
    ShadowRay shadow = no_shadow_ray();
    if (!is_spent && !bsdf_is_delta(&shading.bsdf)) {
        shadow = sample_direct_light(wave, path, &interaction, &shading, &draw, features);
        if (features & FEATURE_PHOTONS) {
            gather_photons(wave, path, &interaction, &shading, draw.shadow_seed, features);
        }
    }
    BsdfSample scatter = shading_sample(&shading, draw.lobe, draw.direction);
    WordPair receiver = pack_light_context(light_context_at(&interaction, &shading).normal);
    if (is_window(&shading.bsdf) && dot(scatter.wi, shading.normal) < 0.0f) {
        scatter.wi = path->direction;
        scatter.pdf = path->pdf;
        if (path->pdf > 0.0f) {
            /* The light that it finds belongs to the same layer as the light sample's. */
            receiver = light_context_left_behind(wave, slot, hit.t);
            path->layer--;
        }
    } else if (is_spent) {
        return;
    } else if ((features & FEATURE_PHOTONS) && scatter.pdf > 0.0f && is_matte(&shading.bsdf)) {
        /* The photons have brought all but the direct light, so the next ray is the last. */
        path->bounces = wave->settings.max_bounces;
    }
    RayOrigin from = spawn_ray(path, &interaction, scatter.wi, bsdf_transmits(&shading.bsdf));
    bool survives = take_bounce(wave, path, scatter, from, draw.survival);
    queue_bounce(wave, path, survives, receiver, &shadow, features);
}

/* An invisible surface, or a solid's where another solid owns the space. Shadow rays stop at the
 * second kind, so past it the path has the light to itself. */
DEVICE void shade_null_boundary(const Wave *wave, uint32_t slot, Path *path, Hit hit,
                                uint32_t features)
{
    SurfaceInteraction interaction = interaction_at_hit(wave, slot, path, hit, features);
    gather_emission(wave, slot, path, &interaction, features);
    go_straight_on(path, &interaction);
    path->pdf = interaction.material ? path->pdf : 0.0f;
    WordPair receiver = path->pdf > 0.0f ? light_context_left_behind(wave, slot, hit.t)
                                         : pack_light_context(broadcast(0.0f));
    if (max_component(path->throughput) > 0.0f) {
        continue_path(wave, path, receiver, features);
    }
}

DEVICE void shade_medium(const Wave *wave, Path *path, float distance, uint32_t features)
{
    if (path->bounces == wave->settings.max_bounces) {
        return;
    }
    float anisotropy = medium_around(&wave->scene, path)->anisotropy;
    Vec3 wo = negate(path->direction);
    RayOrigin from = {add_scaled(path->origin, path->direction, distance), path->volume_stack};
    LightSampleContext receiver = {from.origin, broadcast(0.0f)};
    BounceDraw draw = draw_bounce(wave, path);
    LightSample light = sample_lights(&wave->scene, receiver, draw.light, features);
    ShadowRay shadow = no_shadow_ray();
    if (light.pdf > 0.0f) {
        shadow = shadow_ray_to(path, &light, phase_eval(anisotropy, wo, light.direction), from,
                               draw.shadow_seed);
    }
    BsdfSample scatter = phase_sample(anisotropy, wo, draw.direction);
    scatter.wi = normalize(scatter.wi);
    bool survives = take_bounce(wave, path, scatter, from, draw.survival);
    queue_bounce(wave, path, survives, pack_light_context(receiver.normal), &shadow, features);
}

/* A scene of diffuse surfaces alone is not sorted: the diffuse kernel takes every path. */
DEVICE uint32_t shade_count(const Wave *wave, ShadeKind kind, uint32_t features)
{
    return features & FEATURE_SORTING ? wave->counts->sorted[kind].value : wave->counts->paths;
}

/* For each path in a kind's queue. */
DEVICE void shade_path(const Wave *wave, uint32_t i, ShadeKind kind, uint32_t features)
{
    uint32_t slot = features & FEATURE_SORTING ? wave->sorted[kind][i] : i;
    Path path = load_path(&wave->paths, slot, features);
    if (kind == SHADE_MISS) {
        path.length = INFINITY;
        gather_distant_light(wave, slot, &path, features);
        return;
    }
    Hit hit = load_hit(&wave->hits, slot, features);
    travel(wave, &path, hit.t, features);
    if (kind == SHADE_MEDIUM) {
        shade_medium(wave, &path, hit.t, features);
    } else if (kind == SHADE_NULL_BOUNDARY) {
        shade_null_boundary(wave, slot, &path, hit, features);
    } else if (kind == SHADE_DIFFUSE && hit.primitive == NONE) {
        gather_distant_light(wave, slot, &path, features);
    } else {
        shade_surface(wave, slot, &path, hit, (BsdfKind)kind, features);
    }
}
