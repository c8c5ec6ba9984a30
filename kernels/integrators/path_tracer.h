/* One step of the path tracer, for each ShadeKind: unidirectional path tracing with next-event
 * estimation, multiple importance sampling and Russian roulette. Kajiya, "The Rendering Equation",
 * 1986; Veach and Guibas, "Optimally Combining Sampling Techniques for Monte Carlo Rendering",
 * 1995. */
#pragma once

#include "kernels/integrators/bounce.h"
#include "kernels/integrators/emission.h"
#include "kernels/integrators/photon/estimate.h"
#include "kernels/integrators/steering.h"
#include "kernels/integrators/subsurface.h"
#include "kernels/integrators/surface_hit.h"
#include "kernels/integrators/thin_glass.h"
#include "kernels/material/scattering.h"
#include "kernels/medium/phase.h"
#include "kernels/wavefront/catch.h"
#include "kernels/wavefront/medium.h"

DEVICE ShadowRay sample_direct_light(const Wave *wave, const Path *path,
                                     const SurfaceInteraction *interaction, const BounceDraw *draw,
                                     uint32_t features)
{
    LightSampleContext context =
        at_time(light_context_at(interaction), path_time(wave, path->number, features));
    LightSample light = sample_lights(&wave->scene, context, draw->light, features);
    if (!(light.pdf > 0.0f)) {
        return no_shadow_ray();
    }
    Path from = spawn_ray(path, interaction, light.direction, bsdf_transmits(&interaction->bsdf));
    return shadow_ray_to(&from, &light, interaction_eval(interaction, light.direction),
                         draw->shadow_seed);
}

/* The interaction has its BSDF. `slot` is the path's. */
DEVICE void scatter_at_surface(const Wave *wave, uint32_t slot, Path *path,
                               SurfaceInteraction *interaction, ShadeKind kind, uint32_t features)
{
    bool may_bounce = path->bounces != wave->settings.max_bounces;

    /* Photons land on the facets, so they are gathered with the facet's own horizon. */
    bool takes_light = may_bounce && !bsdf_is_delta(&interaction->bsdf);
    if (takes_light && (features & FEATURE_PHOTONS)) {
        gather_photons(wave, path, interaction, draw_bounce(wave, path).shadow_seed, features);
    }
    smooth_terminator(interaction, &wave->scene, negate(path->direction), features);
    BounceDraw draw = draw_bounce(wave, path);
    if (is_part(kind)) {
        /* The sort made this choice, and what it left of the number chooses the lobe. */
        choose_part(interaction->material, &draw.lobe);
    }

    /* Next-event estimation. The shadow pass adds it, if the light is visible. */
    ShadowRay shadow = no_shadow_ray();
    for (uint32_t i = takes_light ? light_samples_per_bounce(features) : 0; i-- > 0;) {
        draw.light.sample_index = i;
        shadow = sample_direct_light(wave, path, interaction, &draw, features);
        queue_if_second(wave, path, &shadow, i, features);
    }
    if (takes_light && (features & FEATURE_MANIFOLDS)) {
        queue_receiver(wave, slot, light_context_at(interaction), interaction->retreat);
    }

    /* A BSDF sample continues the path. */
    BsdfSample scatter = interaction_sample(interaction, draw.lobe, draw.direction);
    /* A steered path is dim, so it is spared the roulette until it is past any glass. */
    bool is_spared = false;
    if (steers_paths(&wave->scene, features)) {
        is_spared = bsdf_transmits(&interaction->bsdf);
        if (takes_light && !is_spared) {
            scatter = steer_toward_portals(&wave->scene.lights.guide, interaction, &draw, scatter,
                                           &is_spared);
        }
    }
    if (may_bounce && enters_subsurface(&interaction->bsdf, scatter)) {
        queue_shadow_ray(wave, path, &shadow, 0, features);
        begin_random_walk(wave, path, interaction, scatter, features);
        return;
    }
    PackedLightContext context = pack_light_context(light_context_at(interaction).normal);
    if (passes_thin_glass(&interaction->bsdf, scatter)) {
        continue_through_thin_glass(wave, slot, path, interaction->hit.t, &scatter, &context);
    } else if (!may_bounce) {
        return;
    } else if (features & FEATURE_PHOTONS) {
        end_path_after_gathering(wave, path, &interaction->bsdf, scatter);
    }
    if (tracks_chains(features) && scatter.pdf == 0.0f) {
        scatter.pdf = chain_pdf_after_delta(path, interaction);
    }
    if ((features & FEATURE_TRANSPARENT_GLASS) && scatter.pdf == 0.0f) {
        scatter.pdf =
            pdf_after_delta(path, dot(scatter.wi, interaction->facing_normal) < 0.0f, features);
    }
    *path = spawn_ray(path, interaction, scatter.wi, bsdf_transmits(&interaction->bsdf));
    apply_bounce(wave, path, scatter);

    bool survives = is_spared ? max_component(path->throughput) > 0.0f
                              : russian_roulette(&wave->scene, path, draw.roulette);
    queue_bounce(wave, path, survives, context, &shadow, features);
}

DEVICE void shade_surface(const Wave *wave, uint32_t slot, Path *path, Hit hit, ShadeKind kind,
                          uint32_t features)
{
    SurfaceInteraction interaction;
    interaction_from_path(&interaction, wave, slot, path, hit, features);
    if ((features & FEATURE_SHADOW_CATCHER) && kind == SHADE_DIFFUSE &&
        catch_camera_ray(wave, path, &interaction, features)) {
        return;
    }

    /* Emission, weighted by MIS against the last bounce's light sample. */
    add_emission(wave, slot, path, &interaction, features);
    bool may_bounce = path->bounces != wave->settings.max_bounces;
    if (!may_bounce && !may_pass_thin_glass(path, interaction.material, kind, features)) {
        return;
    }
    set_bsdf_for_path(&interaction, wave, path, kind, features);
    /* Manifold sampling reads the path from its queue, and must find the channel already chosen. */
    if ((features & FEATURE_MANIFOLDS) && interaction.bsdf.dispersion > 0.0f) {
        wave->paths.throughput[slot].color = path->throughput;
    }
    scatter_at_surface(wave, slot, path, &interaction, kind, features);
}

/* For each path of SHADE_WALK_EXIT. */
DEVICE void shade_walk_exit(const Wave *wave, uint32_t i, uint32_t features)
{
    uint32_t slot = wave->sorted[SHADE_WALK_EXIT][i];
    Path path = load_path(&wave->paths, slot, features);
    SurfaceInteraction interaction;
    interaction_at_exit(&interaction, wave, &path, load_hit(&wave->hits, slot, features), features);
    store_matte_receiver(wave, slot, path, &interaction, features);
    scatter_at_surface(wave, slot, &path, &interaction, SHADE_DIFFUSE, features);
}

/* The same estimator at a point in a medium, with the phase function for a BSDF. */
DEVICE void shade_medium(const Wave *wave, uint32_t slot, Path *path, float distance,
                         uint32_t features)
{
    if (path->bounces == wave->settings.max_bounces) {
        return;
    }
    float anisotropy = path_medium(&wave->scene, path)->anisotropy;
    Vec3 wo = negate(path->direction);
    path->origin = add_scaled(path->origin, path->direction, distance);
    BounceDraw draw = draw_bounce(wave, path);

    LightSampleContext context = {path->origin, broadcast(0.0f),
                                  path_time(wave, path->number, features)};
    ShadowRay shadow = no_shadow_ray();
    for (uint32_t i = light_samples_per_bounce(features); i-- > 0;) {
        draw.light.sample_index = i;
        LightSample light = sample_lights(&wave->scene, context, draw.light, features);
        BsdfEval phase = phase_eval(anisotropy, wo, light.direction);
        shadow = light.pdf > 0.0f ? shadow_ray_to(path, &light, phase, draw.shadow_seed)
                                  : no_shadow_ray();
        queue_if_second(wave, path, &shadow, i, features);
    }

    if (features & FEATURE_MANIFOLDS) {
        queue_receiver(wave, slot, context, IN_MEDIUM);
    }

    BsdfSample scatter = phase_sample(anisotropy, wo, draw.direction);
    path->direction = normalize(scatter.wi);
    apply_bounce(wave, path, scatter);

    bool survives = russian_roulette(&wave->scene, path, draw.roulette);
    queue_bounce(wave, path, survives, pack_light_context(context.normal), &shadow, features);
}

/* An invisible surface, or a false intersection with a solid. */
DEVICE void shade_null_boundary(const Wave *wave, uint32_t slot, Path *path, Hit hit,
                                uint32_t features)
{
    SurfaceInteraction interaction;
    interaction_from_path(&interaction, wave, slot, path, hit, features);
    add_emission(wave, slot, path, &interaction, features);
    skip_intersection(path, &interaction);
    path->pdf = interaction.material
                    ? path->pdf
                    : pdf_after_false_intersection(path, interaction.surface, features);
    PackedLightContext context =
        path->pdf > 0.0f ? light_context_left_behind(wave, slot, hit.t) : no_light_context();
    if (max_component(path->throughput) > 0.0f) {
        continue_path(wave, path, context, features);
    }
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
        add_distant_light(wave, slot, &path, features);
        return;
    }
    Hit hit = load_hit(&wave->hits, slot, features);
    add_path_length(wave, &path, hit.t, features);
    if (kind == SHADE_MEDIUM) {
        shade_medium(wave, slot, &path, hit.t, features);
    } else if (kind == SHADE_NULL_BOUNDARY) {
        shade_null_boundary(wave, slot, &path, hit, features);
    } else if (kind == SHADE_DIFFUSE && hit.primitive == NONE) {
        add_distant_light(wave, slot, &path, features);
    } else {
        shade_surface(wave, slot, &path, hit, kind, features);
    }
}
