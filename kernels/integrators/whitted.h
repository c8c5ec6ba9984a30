/* One step of Whitted's tracer: a shadow ray to every sharp light and one to all the others, and
 * then on along each perfectly smooth lobe. Where there are two, one waits on the path's stack, so
 * the whole tree is walked depth-first in one slot. Whitted, "An Improved Illumination Model for
 * Shaded Display", 1980. */
#pragma once

#include "kernels/bsdf/delta_lobes.h"
#include "kernels/integrators/bounce.h"
#include "kernels/integrators/emission.h"
#include "kernels/wavefront/sort.h"

/* The fainter of two branches is dropped below this, or glass would double the rays at each bounce.
 */
#define FAINTEST_BRANCH 1e-4f

/* No scattered ray will look for the light, so its sample takes all of it. */
DEVICE void light_fully(const Wave *wave, const Path *path, const SurfaceInteraction *interaction,
                        const Shading *shading, LightSample light, uint32_t accumulator,
                        uint32_t seed, uint32_t features)
{
    if (light.pdf > 0.0f) {
        BsdfEval scatter = shading_eval(shading, light.direction);
        scatter.pdf = 0.0f;
        ShadowRay ray = shadow_ray_to(path, &light, scatter,
                                      spawn_ray(path, interaction, light.direction, true), seed);
        queue_shadow_ray(wave, path, &ray, accumulator, features);
    }
}

/* The scene gives the sharp lights no share of sample_lights. Each has a lane of the path's sum. */
DEVICE void light_directly(const Wave *wave, const Path *path,
                           const SurfaceInteraction *interaction, const Shading *shading,
                           uint32_t features)
{
    const SceneView *scene = &wave->scene;
    const Lights *lights = &scene->lights;
    LightSampleContext receiver = light_context_at(interaction, shading);
    BounceDraw draw = draw_bounce(wave, path);
    for (uint32_t accumulator = 0; accumulator < wave->settings.max_shadow_rays; accumulator++) {
        uint32_t distant = accumulator - 1 - lights->point_count;
        LightSample light = no_light_sample();
        if (accumulator == 0) {
            light = sample_lights(scene, receiver, draw.light, features);
        } else if (accumulator <= lights->point_count) {
            light = point_light_sample(lights->points + accumulator - 1, receiver);
        } else if (lights->distant[distant].weight == 0.0f) {
            light = distant_sample(scene, lights->distant + distant, receiver, draw.light.point, 0);
        }
        light_fully(wave, path, interaction, shading, light, accumulator, draw.shadow_seed,
                    features);
    }
}

/* False if this branch of the tree ends here. */
DEVICE bool follow_lobes(const Wave *wave, Path *path, const SurfaceInteraction *interaction,
                         const Shading *shading, uint32_t features)
{
    DeltaLobes lobes = delta_lobes(&shading->bsdf, shading->wo);
    Vec3 mirrored = vec3(-shading->wo.x, -shading->wo.y, shading->wo.z);
    Path reflection = branch(path, interaction, shading, mirrored, lobes.reflected);
    Path refraction =
        branch(path, interaction, shading, lobes.through, scale(lobes.passed, shading->gain));
    bool reflects_more =
        max_component(reflection.throughput) > max_component(refraction.throughput);
    Path fainter = reflects_more ? refraction : reflection;
    *path = reflects_more ? reflection : refraction;
    if (max_component(fainter.throughput) >= FAINTEST_BRANCH) {
        uint32_t height = wave->stack_heights[path->number]++;
        store_path(&wave->stacks, path->number * wave->settings.max_bounces + height, &fainter,
                   features);
    }
    return max_component(path->throughput) > 0.0f;
}

DEVICE bool whitted_surface(const Wave *wave, uint32_t slot, Path *path, Hit hit, ShadeKind kind,
                            uint32_t features)
{
    SurfaceInteraction interaction = interaction_at_hit(wave, slot, path, hit, features);
    gather_emission(wave, slot, path, &interaction, features);
    if (kind == SHADE_NULL_BOUNDARY) {
        go_straight_on(path, &interaction);
        return true;
    }
    Shading shading =
        shading_at(&wave->scene, &interaction, negate(path->direction), (BsdfKind)kind, features);
    Vec3 ambient = scale(wave->settings.ambient, diffuse_share(&shading.bsdf));
    if (max_component(ambient) > 0.0f) {
        Path lit = *path;
        lit.layer = LAYER_INDIRECT;
        gather_light(wave, &lit, mul(mul(path->throughput, shading.bsdf.color), ambient), features);
    }
    if (path->bounces == wave->settings.max_bounces) {
        return false;
    }
    if (!bsdf_is_delta(&shading.bsdf)) {
        light_directly(wave, path, &interaction, &shading, features);
    }
    return kind != SHADE_DIFFUSE && follow_lobes(wave, path, &interaction, &shading, features);
}

/* False if the stack is empty, or the scene has no glass and so no stacks. */
DEVICE bool resume_branch(const Wave *wave, Path *path, uint32_t features)
{
    if (!wave->stack_heights || wave->stack_heights[path->number] == 0) {
        return false;
    }
    uint32_t steps = path->steps;
    uint32_t height = --wave->stack_heights[path->number];
    *path = load_path(&wave->stacks, path->number * wave->settings.max_bounces + height, features);
    path->steps = steps;
    return true;
}

/* For each path of the round. */
DEVICE void whitted_step(const Wave *wave, uint32_t slot, uint32_t features)
{
    ShadeKind kind = classify_path(wave, slot, features);
    Path path = load_path(&wave->paths, slot, features);
    Hit hit = load_hit(&wave->hits, slot, features);
    travel(wave, &path, hit.t, features);
    bool goes_on = false;
    if (kind == SHADE_MISS) {
        gather_distant_light(wave, slot, &path, features);
    } else {
        goes_on = whitted_surface(wave, slot, &path, hit, kind, features);
    }
    if (goes_on || resume_branch(wave, &path, features)) {
        continue_path(wave, &path, pack_light_context(broadcast(0.0f)), features);
    }
}
