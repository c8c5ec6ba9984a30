/* One step of Whitted's tracer: a shadow ray to every point light and sun, one light sample for all
 * the others, and then a ray along each delta lobe. Where there are two, one waits on the path's
 * stack, so the whole tree is walked depth-first in one slot. Whitted, "An Improved Illumination
 * Model for Shaded Display", 1980. */
#pragma once

#include "kernels/bsdf/delta_lobes.h"
#include "kernels/integrators/bounce.h"
#include "kernels/integrators/emission.h"
#include "kernels/integrators/surface_hit.h"
#include "kernels/material/scattering.h"
#include "kernels/wavefront/catch.h"
#include "kernels/wavefront/sort.h"

/* The weaker of two branches is dropped below this, or glass would double the rays each bounce. */
#define MIN_BRANCH_THROUGHPUT 1e-4f

/* No BSDF sample competes with the light sample, so a BSDF pdf of 0 makes its MIS weight 1. */
DEVICE void queue_light_sample(const Wave *wave, const Path *path,
                               const SurfaceInteraction *interaction, LightSample light,
                               uint32_t accumulator, uint32_t seed, uint32_t features)
{
    if (light.pdf > 0.0f) {
        BsdfEval scatter = interaction_eval(interaction, light.direction);
        scatter.pdf = 0.0f;
        Path from = spawn_ray(path, interaction, light.direction, true);
        ShadowRay ray = shadow_ray_to(&from, &light, scatter, seed);
        queue_shadow_ray(wave, path, &ray, accumulator, features);
    }
}

/* Under this integrator sample_lights never chooses a point light or a sun. Each of those has a
 * shadow ray and an accumulator of its own, after accumulator 0. */
DEVICE void sample_every_light(const Wave *wave, const Path *path,
                               const SurfaceInteraction *interaction, uint32_t features)
{
    const SceneView *scene = &wave->scene;
    const Lights *lights = &scene->lights;
    LightSampleContext context =
        at_time(light_context_at(interaction), path_time(wave, path->number, features));
    BounceDraw draw = draw_bounce(wave, path);
    for (uint32_t accumulator = 0; accumulator < wave->settings.max_shadow_rays; accumulator++) {
        uint32_t distant = accumulator - 1 - lights->point_count;
        LightSample light = no_light_sample();
        if (accumulator == 0) {
            light = sample_lights(scene, context, draw.light, features);
        } else if (accumulator <= lights->point_count) {
            light = point_light_sample(lights, accumulator - 1, context, features);
        } else if (lights->distant[distant].weight == 0.0f) {
            light = sun_sample(distant_lights_at(lights, context.time, features) + distant,
                               draw.light.point, features);
        }
        queue_light_sample(wave, path, interaction, light, accumulator, draw.shadow_seed, features);
    }
}

DEVICE uint32_t stack_slot(const Wave *wave, uint32_t number, uint32_t height, uint32_t features)
{
    return number * stack_depth(wave->settings.max_bounces, features) + height;
}

/* Gives the stronger of two branches. The other waits on the stack. */
DEVICE Path choose_branch(const Wave *wave, const Path *a, const Path *b, uint32_t features)
{
    bool is_first = max_component(a->throughput) > max_component(b->throughput);
    Path fainter = is_first ? *b : *a;
    if (max_component(fainter.throughput) >= MIN_BRANCH_THROUGHPUT) {
        uint32_t height = wave->stack_heights[fainter.number]++;
        store_path(&wave->stacks, stack_slot(wave, fainter.number, height, features), &fainter,
                   features);
    }
    return is_first ? *a : *b;
}

/* False if this branch of the tree ends here. */
DEVICE bool follow_lobes(const Wave *wave, Path *path, const SurfaceInteraction *interaction,
                         uint32_t features)
{
    const Bsdf *bsdf = &interaction->bsdf;
    Vec3 wo = interaction->wo;
    DeltaLobes lobes = delta_lobes(bsdf, wo);
    Path reflection =
        spawn_delta_ray(path, interaction, vec3(-wo.x, -wo.y, wo.z), true, lobes.reflected);
    if (bsdf->has_clearcoat_normal) {
        Path varnish = spawn_delta_ray(path, interaction, reflect(wo, bsdf->clearcoat_normal), true,
                                       broadcast(lobes.clearcoat));
        reflection = choose_branch(wave, &reflection, &varnish, features);
    }
    Path refraction =
        spawn_delta_ray(path, interaction, lobes.transmitted_wi, false, lobes.transmitted);
    refraction.pdf = pdf_after_delta(path, true, features);
    *path = choose_branch(wave, &reflection, &refraction, features);
    return max_component(path->throughput) > 0.0f;
}

/* Ambient and direct light, at an interaction that has its BSDF. False if no bounce is left. */
DEVICE bool light_whitted_surface(const Wave *wave, const Path *path,
                                  SurfaceInteraction *interaction, uint32_t features)
{
    Vec3 ambient = scale(wave->settings.ambient, diffuse_share(&interaction->bsdf));
    if (max_component(ambient) > 0.0f) {
        Path lit = *path;
        lit.layer = LAYER_INDIRECT;
        add_radiance(wave, &lit, mul(mul(path->throughput, interaction->bsdf.color), ambient),
                     features);
    }
    if (path->bounces == wave->settings.max_bounces) {
        return false;
    }
    smooth_terminator(interaction, &wave->scene, negate(path->direction), features);
    if (!bsdf_is_delta(&interaction->bsdf)) {
        sample_every_light(wave, path, interaction, features);
    }
    return true;
}

DEVICE bool whitted_surface(const Wave *wave, uint32_t slot, Path *path, Hit hit, ShadeKind kind,
                            uint32_t features)
{
    SurfaceInteraction interaction;
    interaction_from_path(&interaction, wave, slot, path, hit, features);
    if ((features & FEATURE_SHADOW_CATCHER) && kind == SHADE_DIFFUSE &&
        catch_camera_ray(wave, path, &interaction, features)) {
        return false;
    }
    add_emission(wave, slot, path, &interaction, features);
    if (kind == SHADE_NULL_BOUNDARY) {
        skip_intersection(path, &interaction);
        return true;
    }
    set_bsdf_for_path(&interaction, wave, path, kind, features);
    /* A walk is all noise, so the diffuse base stands in for it. */
    interaction.bsdf.subsurface = 0.0f;
    return light_whitted_surface(wave, path, &interaction, features) && kind != SHADE_DIFFUSE &&
           follow_lobes(wave, path, &interaction, features);
}

/* False if the stack is empty, or the scene has no glass and so no stacks. */
DEVICE bool resume_branch(const Wave *wave, Path *path, uint32_t features)
{
    if (!wave->stack_heights || wave->stack_heights[path->number] == 0) {
        return false;
    }
    uint32_t steps = path->steps;
    uint32_t height = --wave->stack_heights[path->number];
    *path = load_path(&wave->stacks, stack_slot(wave, path->number, height, features), features);
    path->steps = steps;
    return true;
}

/* For each path of the round. */
DEVICE void whitted_step(const Wave *wave, uint32_t slot, uint32_t features)
{
    ShadeKind kind = classify_path(wave, slot, features & ~FEATURE_SUBSURFACE).kind;
    Path path = load_path(&wave->paths, slot, features);
    Hit hit = load_hit(&wave->hits, slot, features);
    add_path_length(wave, &path, hit.t, features);
    bool goes_on = false;
    if (kind == SHADE_MISS) {
        add_distant_light(wave, slot, &path, features);
    } else {
        goes_on = whitted_surface(wave, slot, &path, hit, kind, features);
    }
    if (goes_on || resume_branch(wave, &path, features)) {
        continue_path(wave, &path, no_light_context(), features);
    }
}
