/* The light that a path's own ray finds. A light sample at its last bounce could have found the
 * same, so each way gets its share by multiple importance sampling. */
#pragma once

#include "kernels/light/lights.h"
#include "kernels/material/shading.h"
#include "kernels/wavefront/path.h"

DEVICE void gather_distant_light(const Wave *wave, uint32_t slot, const Path *path,
                                 uint32_t features)
{
    if ((features & FEATURE_TRANSPARENT) && path->bounces == 0) {
        /* Nothing more comes to the path's first lane, whose fourth number is what escapes. */
        wave->radiance[first_accumulator(wave, path->number, 0, 0)].w = average(path->throughput);
        return;
    }
    const Lights *lights = &wave->scene.lights;
    if (lights->distant_count == 0) {
        return;
    }
    LightSampleContext receiver = {path->origin, broadcast(0.0f)};
    if (path->pdf > 0.0f) {
        receiver = previous_light_context(wave, slot, path);
    }
    LightShares shares = light_shares(lights, receiver);
    Vec3 sum = broadcast(0.0f);
    for (uint32_t i = 0; i < lights->distant_count; i++) {
        const DistantLight *light = lights->distant + i;
        DistantView view = distant_view(&wave->scene, light, receiver, path->direction, features);
        float pdf = view.pdf * distant_probability(shares, light, receiver);
        sum = add_scaled(sum, view.radiance, path->pdf > 0.0f ? mis_weight(path->pdf, pdf) : 1.0f);
    }
    if (max_component(sum) > 0.0f) {
        gather_light(wave, path, mul(sum, path->throughput), features);
    }
}

DEVICE void gather_emission(const Wave *wave, uint32_t slot, const Path *path,
                            const SurfaceInteraction *interaction, uint32_t features)
{
    const Surface *surface = interaction->point.surface;
    bool is_unseen = (features & FEATURE_VOLUMES) && path->bounces == 0 &&
                     wave->scene.volumes[surface->volume].is_hidden;
    if (surface->first_light == NONE || !interaction->is_entering || is_unseen) {
        return;
    }
    float weight = 1.0f;
    if (path->pdf > 0.0f) {
        LightSampleContext receiver = previous_light_context(wave, slot, path);
        weight = mis_weight(path->pdf, emitter_pdf(&wave->scene, interaction->hit, surface,
                                                   receiver, path->direction, features));
    }
    Vec3 emission = color_at(&wave->scene, surface->emission, &interaction->spot, features);
    gather_light(wave, path, scale(mul(emission, path->throughput), weight), features);
}
