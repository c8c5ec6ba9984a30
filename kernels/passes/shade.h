/* One step of a path, for each kind of thing that can happen to its ray. */
#pragma once

#include "kernels/materials/phase.h"
#include "kernels/passes/bounce.h"
#include "kernels/passes/gather.h"

/* Finds the point that was hit, and gathers what it emits. */
DEVICE Encounter arrive(const Wave *wave, uint32_t slot, const Path *path, Hit hit,
                        uint32_t features)
{
    const SceneView *scene = &wave->scene;
    Encounter encounter;
    encounter.hit = hit;
    encounter.point = surface_point(scene, hit, features);
    const Surface *surface = encounter.point.surface;
    encounter.spot = spot_of_hit(scene, surface, hit, features);
    uint32_t material = features & FEATURE_SORTING ? wave->hits.material[slot] : surface->material;
    encounter.material = material == NONE ? NULL : scene->materials + material;
    encounter.is_entering = dot(path->direction, encounter.point.contact.normal) < 0.0f;
    encounter.outside_ior =
        ior_around(scene->volumes, path->interior, surface->volume, encounter.is_entering);
    gather_emission(wave, slot, path, &encounter, features);
    return encounter;
}

DEVICE Departure depart(const Path *path, const Encounter *encounter, Vec3 direction,
                        bool may_cross)
{
    Contact contact = encounter->point.contact;
    Departure from = {leave_contact(contact, may_cross ? direction : negate(path->direction)),
                      path->interior};
    if (may_cross && (dot(direction, contact.normal) < 0.0f) == encounter->is_entering) {
        from.interior = interior_beyond(path->interior, encounter->point.surface->volume,
                                        encounter->is_entering);
    }
    return from;
}

DEVICE void shade_surface(const Wave *wave, uint32_t slot, Path *path, Hit hit, BsdfKind kind,
                          uint32_t features)
{
    Encounter encounter = arrive(wave, slot, path, hit, features);
    /* The last light sample saw through windows, so the ray that shares its light must as well. */
    bool is_spent = path->bounces == wave->settings.max_bounces;
    if (is_spent && !(kind == BSDF_GLASS && path->pdf > 0.0f)) {
        return;
    }
    Shading shading = shading_at(&wave->scene, &encounter, negate(path->direction), kind, features);
    bool may_cross = bsdf_transmits(&shading.bsdf);
    Receiver receiver = {leave_contact(encounter.point.contact, shading.normal),
                         may_cross ? splat(0.0f) : shading.normal};
    BounceDraw draw = draw_bounce(wave, path);
    if (!is_spent && !bsdf_is_smooth(&shading.bsdf)) {
        LightSample light = sample_lights(&wave->scene, receiver, draw.light, features);
        if (light.pdf > 0.0f) {
            queue_shadow_ray(wave, path, &light, shading_eval(&shading, light.direction),
                             depart(path, &encounter, light.direction, may_cross), draw.shadow_seed,
                             features);
        }
    }
    ScatterSample scatter = shading_sample(&shading, draw.lobe, draw.direction);
    WordPair packed = pack_receiver(receiver.normal);
    if (is_window(&shading.bsdf) && dot(scatter.wi, shading.normal) < 0.0f) {
        scatter.wi = path->direction;
        scatter.pdf = path->pdf;
        packed = path->pdf > 0.0f ? receiver_left_behind(wave, slot, hit.t) : packed;
    } else if (is_spent) {
        return;
    }
    queue_bounce(wave, path, scatter, depart(path, &encounter, scatter.wi, may_cross), packed,
                 draw.survival);
}

/* An invisible surface, or a solid's where another solid owns the space. Shadow rays stop at the
 * second kind, so past it the path has the light to itself. */
DEVICE void shade_crossing(const Wave *wave, uint32_t slot, Path *path, Hit hit, uint32_t features)
{
    Encounter encounter = arrive(wave, slot, path, hit, features);
    Departure from = depart(path, &encounter, path->direction, true);
    path->origin = from.origin;
    path->interior = from.interior;
    path->pdf = encounter.material ? path->pdf : 0.0f;
    WordPair receiver =
        path->pdf > 0.0f ? receiver_left_behind(wave, slot, hit.t) : pack_receiver(splat(0.0f));
    if (greatest(path->throughput) > 0.0f) {
        continue_path(wave, path, receiver);
    }
}

DEVICE void shade_medium(const Wave *wave, Path *path, float distance, uint32_t features)
{
    if (path->bounces == wave->settings.max_bounces) {
        return;
    }
    float anisotropy = medium_within(wave->scene.volumes, path->interior)->anisotropy;
    Vec3 wo = negate(path->direction);
    Departure from = {add_scaled(path->origin, path->direction, distance), path->interior};
    Receiver receiver = {from.origin, splat(0.0f)};
    BounceDraw draw = draw_bounce(wave, path);
    LightSample light = sample_lights(&wave->scene, receiver, draw.light, features);
    if (light.pdf > 0.0f) {
        queue_shadow_ray(wave, path, &light, phase_eval(anisotropy, wo, light.direction), from,
                         draw.shadow_seed, features);
    }
    ScatterSample scatter = phase_sample(anisotropy, wo, draw.direction);
    scatter.wi = normalize(scatter.wi);
    queue_bounce(wave, path, scatter, from, pack_receiver(receiver.normal), draw.survival);
}

/* A scene of diffuse surfaces alone is not sorted: the diffuse kernel takes every path. */
DEVICE uint32_t shade_count(const Wave *wave, ShadeKind kind, uint32_t features)
{
    return features & FEATURE_SORTING ? wave->counts->sorted[kind].value : wave->counts->paths;
}

/* For each path in a kind's queue. */
DEVICE void shade_path(const Wave *wave, uint32_t i, ShadeKind kind, uint32_t features)
{
    uint32_t slot = features & FEATURE_SORTING ? wave->sorted[kind * wave->capacity + i] : i;
    Path path = load_path(&wave->paths, slot, features);
    if (kind == SHADE_MISS) {
        gather_distant_light(wave, slot, &path, features);
        return;
    }
    Hit hit = load_hit(&wave->hits, slot, features);
    if (kind == SHADE_MEDIUM) {
        shade_medium(wave, &path, hit.t, features);
    } else if (kind == SHADE_CROSSING) {
        shade_crossing(wave, slot, &path, hit, features);
    } else if (kind == SHADE_DIFFUSE && hit.primitive == NONE) {
        gather_distant_light(wave, slot, &path, features);
    } else {
        shade_surface(wave, slot, &path, hit, (BsdfKind)kind, features);
    }
}
