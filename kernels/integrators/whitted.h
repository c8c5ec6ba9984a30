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
DEVICE void light_fully(const Wave *wave, const Path *path, const Encounter *encounter,
                        const Shading *shading, LightSample light, uint32_t lane, uint32_t seed,
                        uint32_t features)
{
    if (light.pdf > 0.0f) {
        ScatterValue scatter = shading_eval(shading, light.direction);
        scatter.pdf = 0.0f;
        ShadowRay ray = shadow_ray_to(path, &light, scatter,
                                      depart(path, encounter, light.direction, true), seed);
        queue_shadow_ray(wave, path, &ray, lane, features);
    }
}

/* The scene gives the sharp lights no share of sample_lights. Each has a lane of the path's sum. */
DEVICE void light_directly(const Wave *wave, const Path *path, const Encounter *encounter,
                           const Shading *shading, uint32_t features)
{
    const SceneView *scene = &wave->scene;
    const Lights *lights = &scene->lights;
    Receiver receiver = receiver_at(encounter, shading);
    BounceDraw draw = draw_bounce(wave, path);
    for (uint32_t lane = 0; lane < wave->settings.shadow_lanes; lane++) {
        uint32_t distant = lane - 1 - lights->point_count;
        LightSample light = no_light_sample();
        if (lane == 0) {
            light = sample_lights(scene, receiver, draw.light, features);
        } else if (lane <= lights->point_count) {
            light = point_light_sample(lights->points + lane - 1, receiver);
        } else if (lights->distant[distant].weight == 0.0f) {
            light = distant_sample(scene, lights->distant + distant, receiver, draw.light.point, 0);
        }
        light_fully(wave, path, encounter, shading, light, lane, draw.shadow_seed, features);
    }
}

/* False if this branch of the tree ends here. */
DEVICE bool follow_lobes(const Wave *wave, Path *path, const Encounter *encounter,
                         const Shading *shading, uint32_t features)
{
    SmoothLobes lobes = smooth_lobes(&shading->bsdf, shading->wo);
    Vec3 mirrored = vec3(-shading->wo.x, -shading->wo.y, shading->wo.z);
    Path reflection = branch(path, encounter, shading, mirrored, lobes.reflected);
    Path refraction =
        branch(path, encounter, shading, lobes.through, scale(lobes.passed, shading->gain));
    bool reflects_more = greatest(reflection.throughput) > greatest(refraction.throughput);
    Path fainter = reflects_more ? refraction : reflection;
    *path = reflects_more ? reflection : refraction;
    if (greatest(fainter.throughput) >= FAINTEST_BRANCH) {
        uint32_t height = wave->stack_heights[path->number]++;
        store_path(&wave->stacks, path->number * wave->settings.max_bounces + height, &fainter,
                   features);
    }
    return greatest(path->throughput) > 0.0f;
}

DEVICE bool whitted_surface(const Wave *wave, uint32_t slot, Path *path, Hit hit, ShadeKind kind,
                            uint32_t features)
{
    Encounter encounter = meet_surface(wave, slot, path, hit, features);
    gather_emission(wave, slot, path, &encounter, features);
    if (kind == SHADE_CROSSING) {
        go_straight_on(path, &encounter);
        return true;
    }
    Shading shading =
        shading_at(&wave->scene, &encounter, negate(path->direction), (BsdfKind)kind, features);
    Vec3 ambient = scale(wave->settings.ambient, diffuse_share(&shading.bsdf));
    if (greatest(ambient) > 0.0f) {
        Path lit = *path;
        lit.layer = LAYER_INDIRECT;
        gather_light(wave, &lit, mul(mul(path->throughput, shading.bsdf.color), ambient), features);
    }
    if (path->bounces == wave->settings.max_bounces) {
        return false;
    }
    if (!bsdf_is_smooth(&shading.bsdf)) {
        light_directly(wave, path, &encounter, &shading, features);
    }
    return kind != SHADE_DIFFUSE && follow_lobes(wave, path, &encounter, &shading, features);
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
        continue_path(wave, &path, pack_receiver(splat(0.0f)), features);
    }
}
