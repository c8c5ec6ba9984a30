/* One bounce of a path: gather the light that its ray found, queue a shadow ray toward a light, and
 * queue the path again in a new direction. Light can be found both ways, so each find is weighted
 * by multiple importance sampling. */
#pragma once

#include "kernels/lights/lights.h"
#include "kernels/materials/shading.h"
#include "kernels/passes/wave.h"

/* The point that the path's ray left, as its light sample saw it. */
DEVICE Receiver last_receiver(const Wave *wave, uint32_t slot, const Path *path)
{
    Receiver receiver = {path->origin, unpack_direction(wave->paths.normal[slot])};
    return receiver;
}

DEVICE void gather_distant_light(const Wave *wave, uint32_t slot, const Path *path)
{
    const Lights *lights = &wave->scene.lights;
    Vec3 sum = splat(0.0f);
    for (uint32_t i = 0; i < lights->distant_count; i++) {
        const DistantLight *light = lights->distant + i;
        Vec3 radiance = distant_radiance(light, path->direction);
        if (path->pdf > 0.0f && greatest(radiance) > 0.0f) {
            Receiver receiver = last_receiver(wave, slot, path);
            float pdf = distant_probability(light_shares(lights, receiver), light, receiver) *
                        distant_pdf(light, receiver, path->direction);
            radiance = scale(radiance, mis_weight(path->pdf, pdf));
        }
        sum = add(sum, radiance);
    }
    if (greatest(sum) > 0.0f) {
        gather_light(wave, path->number, mul(sum, path->throughput));
    }
}

DEVICE void gather_emission(const Wave *wave, uint32_t slot, const Path *path, Hit hit,
                            const SurfacePoint *point, uint32_t features)
{
    const Surface *surface = point->surface;
    if (surface->first_light == NONE || dot(path->direction, point->contact.normal) >= 0.0f) {
        return;
    }
    float weight = 1.0f;
    if (path->pdf > 0.0f) {
        Receiver receiver = last_receiver(wave, slot, path);
        float pdf = emitter_pdf(&wave->scene, hit, surface, receiver, path->direction, features);
        weight = mis_weight(path->pdf, pdf);
    }
    gather_light(wave, path->number, scale(mul(surface->emission, path->throughput), weight));
}

DEVICE void queue_shadow_ray(const Wave *wave, const Path *path, const Shading *shading,
                             Receiver receiver, LightDraw draw, uint32_t features)
{
    LightSample light = sample_lights(&wave->scene, receiver, draw, features);
    if (!(light.pdf > 0.0f)) {
        return;
    }
    ScatterValue scatter = shading_eval(shading, light.direction);
    float weight = light.is_sharp ? 1.0f : mis_weight(light.pdf, scatter.pdf);
    Vec3 radiance = mul(mul(path->throughput, scatter.value),
                        scale(light.radiance, quick_divide(weight, light.pdf)));
    if (!(greatest(radiance) > 0.0f)) {
        return;
    }
    Vec4 reach = light.is_distant ? vec4(light.direction, INFINITY)
                                  : vec4(sub(light.target, receiver.position), 1.0f);
    uint32_t slot = claim_slot(&wave->counts->shadows.value);
    stream_store(wave->shadows.origin + slot, vec4(receiver.position, bits_float(path->number)));
    stream_store(wave->shadows.direction + slot, reach);
    stream_store(wave->shadows.radiance + slot, vec4(radiance, 0.0f));
}

/* Russian roulette. The first bounces carry most of the light, so they are spared; after them, a
 * path that has grown dim is ended by chance, and brightened if it survives. */
DEVICE float survival_chance(const Path *path)
{
    const uint32_t spared_bounces = 2;
    const float dim = 0.25f;
    float brightness = greatest(path->throughput);
    if (path->bounces <= spared_bounces) {
        return brightness > 0.0f ? 1.0f : 0.0f;
    }
    return minf(brightness * (1.0f / dim), 1.0f);
}

DEVICE void queue_next_ray(const Wave *wave, Path *path, ScatterSample scatter, Receiver receiver,
                           float u_survival)
{
    path->bounces++;
    path->origin = receiver.position;
    path->direction = scatter.wi;
    path->throughput = mul(path->throughput, scatter.weight);
    path->pdf = scatter.pdf;
    float chance = survival_chance(path);
    if (!(u_survival < chance)) {
        return;
    }
    path->throughput = scale(path->throughput, quick_inverse(chance));
    uint32_t slot = claim_slot(&wave->counts->survivors.value);
    store_path(&wave->survivors, slot, path);
    wave->survivors.normal[slot] = pack_direction(receiver.normal);
}

/* For each path of the round. */
DEVICE void shade_path(const Wave *wave, uint32_t slot, uint32_t features)
{
    Path path = load_path(&wave->paths, slot);
    Hit hit = load_hit(&wave->hits, slot, features);
    if (hit.primitive == NONE) {
        gather_distant_light(wave, slot, &path);
        return;
    }
    SurfacePoint point = surface_point(&wave->scene, hit, features);
    gather_emission(wave, slot, &path, hit, &point, features);
    if (path.bounces == wave->settings.max_bounces) {
        return;
    }
    Shading shading = shading_at(&wave->scene, &point, negate(path.direction));
    Receiver receiver = {leave_contact(point.contact, shading.normal), shading.normal};
    Sampler sampler = path_sampler(wave, path.number);
    uint32_t dimension = CAMERA_DIMENSIONS + BOUNCE_DIMENSIONS * path.bounces;
    Vec2 choices = sample_pair(sampler, dimension + DIMENSION_CHOICES);
    LightDraw draw = {choices.x, sample_pair(sampler, dimension + DIMENSION_LIGHT),
                      sample_bits(sampler, dimension + DIMENSION_LIGHT)};
    queue_shadow_ray(wave, &path, &shading, receiver, draw, features);
    Vec2 u = sample_pair(sampler, dimension + DIMENSION_SCATTER);
    queue_next_ray(wave, &path, shading_sample(&shading, u), receiver, choices.y);
}
