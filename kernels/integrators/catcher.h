/* Measures the light on shadow catchers. Each caught camera ray is resumed twice, in rounds of its
 * own: in the scene, and in the bare scene (see kernels/film/catcher.h). Both times it draws the
 * same random numbers, so where nothing is in the way the two agree exactly, and have no noise.
 * Debevec, "Rendering Synthetic Objects into Real Scenes", 1998. */
#pragma once

#include "kernels/film/accumulate.h"
#include "kernels/integrators/path_tracer.h"
#include "kernels/integrators/whitted.h"
#include "kernels/wavefront/generate.h"

/* For each fresh path: shades its catcher, which queues its first rays. The catcher is white here,
 * since the light that it gets does not depend on its colour. */
DEVICE void resume_caught_path(const Wave *wave, uint32_t i, uint32_t features)
{
    const CaughtPaths *caught = &wave->caught;
    uint32_t slot = fresh_number(wave, i);
    Path path = load_path(&caught->paths, slot, features);
    path.throughput = broadcast(1.0f);
    clear_accumulators(wave, path.number);
    SurfaceInteraction interaction;
    interaction_from_queue(&interaction, &wave->scene, &caught->hits, slot, &path,
                           load_hit(&caught->hits, slot, features), features);
    interaction_set_bsdf(&interaction, &wave->scene, negate(path.direction), SHADE_DIFFUSE,
                         features);
    interaction.bsdf.color = broadcast(1.0f);
    if (wave->settings.integrator == INTEGRATOR_WHITTED) {
        light_whitted_surface(wave, &path, &interaction, features);
    } else if (wave->settings.max_bounces > 0) {
        uint32_t round_slot = wave->counts->paths - wave->counts->fresh + i;
        store_matte_receiver(wave, round_slot, path, &interaction, features);
        scatter_at_surface(wave, round_slot, &path, &interaction, SHADE_DIFFUSE, features);
    }
}

DEVICE float caught_luminance(const Wave *wave, uint32_t number)
{
    if (wave->settings.clamp > 0.0f) {
        clamp_sample(wave, number);
    }
    uint32_t count = wave->settings.accumulators;
    Vec3 radiance = sum_accumulators(wave->accumulators + (size_t)number * count, count);
    return dot(radiance, vec3(0.2126f, 0.7152f, 0.0722f));
}

DEVICE Vec3 backdrop_of(const Wave *wave, const Path *path, uint32_t features)
{
    if (features & FEATURE_TRANSPARENT_FILM) {
        return broadcast(average(path->throughput));
    }
    LightSampleContext context = {path->origin, broadcast(0.0f),
                                  path_time(wave, path->number, features)};
    Vec3 sky = mul(distant_radiance(&wave->scene, context, path, features), path->throughput);
    float brightness = max_component(finite_radiance(sky));
    bool is_clamped = wave->settings.clamp > 0.0f && brightness > wave->settings.clamp;
    return scale(finite_radiance(sky), is_clamped ? wave->settings.clamp / brightness : 1.0f);
}

/* For each caught path, once it has ended in the scene. */
DEVICE void record_received_light(const Wave *wave, uint32_t slot, uint32_t features)
{
    Path path = load_path(&wave->caught.paths, slot, features);
    CatcherSample *sample = wave->caught.samples + path.number;
    sample->backdrop = backdrop_of(wave, &path, features);
    sample->received = caught_luminance(wave, path.number);
}

/* For each caught path, once it has ended in the bare scene. */
DEVICE void record_bare_light(const Wave *wave, uint32_t slot)
{
    uint32_t number = wave->caught.paths.origin[slot].number;
    wave->caught.samples[number].bare = caught_luminance(wave, number);
}
