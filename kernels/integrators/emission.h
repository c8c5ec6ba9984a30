/* The emission that a path's ray finds, on a surface or at infinity. The light sample of the last
 * bounce could have found it too, so it is weighted by multiple importance sampling (MIS). */
#pragma once

#include "kernels/integrators/manifold/ownership.h"
#include "kernels/light/lights.h"
#include "kernels/wavefront/radiance.h"

/* The context counts only if the path's pdf is above 0, but for its time. */
DEVICE Vec3 distant_radiance(const SceneView *scene, LightSampleContext context, const Path *path,
                             uint32_t features)
{
    const Lights *lights = &scene->lights;
    LightShares shares = light_shares(lights, context, features);
    Vec3 sum = broadcast(0.0f);
    for (uint32_t i = 0; i < lights->distant_count; i++) {
        const DistantLight *light = shares.distant + i;
        DistantEval view = distant_eval(scene, light, context, path->direction, features);
        if (leaves_sharp_lights(path, features) && is_sharp_distant(light, view.radiance)) {
            continue;
        }
        float weight = 1.0f;
        if (path->pdf > 0.0f) {
            float pdf =
                distant_pdf(lights, shares, context, i, path->direction, view.pdf, NONE, features);
            weight = power_heuristic(path->pdf, pdf);
        }
        sum = add_scaled(sum, view.radiance, weight);
    }
    return sum;
}

DEVICE void add_distant_light(const Wave *wave, uint32_t slot, const Path *path, uint32_t features)
{
    if ((features & FEATURE_TRANSPARENT_FILM) && sees_background(path, features)) {
        /* A later add_to_accumulator would clear this. But either the path ends here, or this
         * accumulator is a spare one: see accumulator_count in src/compile/view/film_setup.c. */
        wave->accumulators[(path->number + 1) * wave->settings.accumulators - 1].escaped =
            average(path->throughput);
        return;
    }
    if (wave->scene.lights.distant_count == 0) {
        return;
    }
    LightSampleContext context = {path->origin, broadcast(0.0f),
                                  path_time(wave, path->number, features)};
    if (path->pdf > 0.0f) {
        context = previous_light_context(wave, slot, path, features);
    }
    Vec3 sum = distant_radiance(&wave->scene, context, path, features);
    if (max_component(sum) > 0.0f) {
        add_radiance(wave, path, mul(sum, path->throughput), features);
    }
}

DEVICE void add_emission(const Wave *wave, uint32_t slot, const Path *path,
                         const SurfaceInteraction *interaction, uint32_t features)
{
    const Surface *surface = interaction->surface;
    bool is_unseen = (features & FEATURE_VOLUMES) && path->bounces == 0 &&
                     wave->scene.volumes[surface->volume].is_hidden;
    if (surface->first_light == NONE || !emits_from_side(surface, interaction->is_entering) ||
        is_unseen) {
        return;
    }
    float weight = 1.0f;
    if (path->pdf > 0.0f) {
        LightSampleContext context = previous_light_context(wave, slot, path, features);
        weight = power_heuristic(path->pdf, emitter_pdf(&wave->scene, interaction->hit, surface,
                                                        context, path->direction, features));
    }
    Vec3 emission =
        color_at(&wave->scene, surface->emission, &interaction->texture_context, features);
    if (leaves_sharp_lights(path, features) && is_sharp_emission(&wave->scene, surface, emission)) {
        return;
    }
    add_radiance(wave, path, scale(mul(emission, path->throughput), weight), features);
}
