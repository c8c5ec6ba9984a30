/* Lights a camera path's vertex from its sample's laser spot. Both ends have a BSDF of any kind, as
 * in a connection of bidirectional path tracing, so this is a pass of its own before the shading.
 * No other technique finds the spot, so there is no MIS. */
#pragma once

#include "kernels/integrators/laser/vertex.h"
#include "kernels/integrators/shadow_ray.h"
#include "kernels/material/scattering.h"
#include "kernels/medium/phase.h"

DEVICE PathVertex load_spot(const Wave *wave, uint32_t number, uint32_t features)
{
    const LaserSpots *spots = &wave->spots;
    PathVertex spot = {load_path(&spots->beams, number, features),
                       load_hit(&spots->hits, number, features), SHADE_DIFFUSE, &spots->hits,
                       number};
    if (spot.hit.primitive == NONE) {
        spot.kind = SHADE_MEDIUM;
    } else if (features & FEATURE_SORTING) {
        spot.kind = (ShadeKind)wave->scene.materials[spots->hits.material[number]].kind;
    }
    return spot;
}

/* In a medium it has no normal. */
DEVICE HitPoint vertex_point(const SceneView *scene, const PathVertex *vertex, uint32_t features)
{
    if (vertex->kind == SHADE_MEDIUM) {
        HitPoint point;
        point.position = add_scaled(vertex->path.origin, vertex->path.direction, vertex->hit.t);
        point.normal = broadcast(0.0f);
        point.error_bound = 0.0f;
        return point;
    }
    SurfaceInteraction interaction;
    interaction_init(&interaction, scene, vertex->hit, features);
    return interaction.point;
}

/* The vertex's path as it leaves toward `direction`, with the BSDF or the phase function in its
 * throughput. A call, so that the two ends share one copy of all the materials. */
DEVICE_CALL Path scattered_toward(const Wave *wave, PathVertex vertex, Vec3 direction, bool is_beam)
{
    const SceneView *scene = &wave->scene;
    uint32_t features = scene->features;
    Path path = vertex.path;
    Vec3 wo = negate(path.direction);
    if (vertex.kind == SHADE_MEDIUM) {
        BsdfEval phase = phase_eval(path_medium(scene, &path)->anisotropy, wo, direction);
        path.origin = add_scaled(path.origin, path.direction, vertex.hit.t);
        path.throughput = mul(path.throughput, phase.value);
        return path;
    }
    SurfaceInteraction interaction;
    interaction_from_queue(&interaction, scene, vertex.hits, vertex.slot, &path, vertex.hit,
                           features);
    set_bsdf_for_laser(&interaction, scene, &vertex, is_beam, features);
    if (is_beam) {
        path.throughput =
            scale(path.throughput, shading_normal_correction(&interaction, wo, direction));
    } else {
        disperse_for_path(&interaction, wave, &path);
        smooth_terminator(&interaction, scene, wo, features);
    }
    path.throughput = mul(path.throughput, interaction_eval(&interaction, direction).value);
    return spawn_ray(&path, &interaction, direction, bsdf_transmits(&interaction.bsdf));
}

DEVICE void connect_vertices(const Wave *wave, const PathVertex *lit, const PathVertex *spot,
                             uint32_t features)
{
    HitPoint from = vertex_point(&wave->scene, lit, features);
    HitPoint to = vertex_point(&wave->scene, spot, features);
    Vec3 offset = sub(to.position, from.position);
    float distance = length_any(offset);
    /* A confocal camera ray hits the spot itself, but for the rounding of the beam's aim. */
    if (!(distance > fmaf(256.0f * ULP, spot->hit.t, 8.0f * (from.error_bound + to.error_bound)))) {
        return;
    }
    Vec3 direction = scale(offset, quick_inverse(distance));
    Path camera = scattered_toward(wave, *lit, direction, false);
    if (!(max_component(camera.throughput) > 0.0f)) {
        return;
    }
    Path beam = scattered_toward(wave, *spot, negate(direction), true);
    /* The shadow ray's own rounding grows with its length. */
    to.error_bound = fmaf(8.0f * ULP, distance, 2.0f * to.error_bound);
    Vec3 target = offset_ray_origin(to, negate(direction));
    Vec3 irradiance = scale(beam.throughput, quick_inverse(square(distance)));
    Sampler sampler = path_sampler(wave, camera.number);

    ShadowRay ray = no_shadow_ray();
    ray.origin = camera.origin;
    ray.volume_stack = camera.volume_stack;
    ray.direction = sub(target, camera.origin);
    ray.t_max = 1.0f;
    ray.radiance = mul(camera.throughput, irradiance);
    ray.seed = sample_bits(sampler, step_dimension(camera.steps, DIMENSION_SHADOW_SEED));
    ray.layer = camera.layer + 1;
    camera.length += beam.length;
    queue_shadow_ray(wave, &camera, &ray, 0, features);
}

DEVICE bool is_caught(const Wave *wave, const PathVertex *vertex, uint32_t features)
{
    if (!(features & FEATURE_SHADOW_CATCHER) || vertex->kind != SHADE_DIFFUSE ||
        vertex->path.bounces > 0) {
        return false;
    }
    SurfaceInteraction interaction;
    interaction_from_path(&interaction, wave, vertex->slot, &vertex->path, vertex->hit, features);
    return interaction.material && (interaction.material->flags & MATERIAL_SHADOW_CATCHER);
}

/* For each path of the round. */
DEVICE void connect_to_spot(const Wave *wave, uint32_t slot, uint32_t features)
{
    Path path = load_path(&wave->paths, slot, features);
    bool has_spot = max_component(wave->spots.beams.throughput[path.number].color) > 0.0f;
    if (!has_spot || path.bounces == wave->settings.max_bounces || path.pdf == WALKS_INSIDE) {
        return;
    }
    PathVertex lit = next_vertex(wave, slot, features);
    if (lit.kind != SHADE_MISS && lit.kind != SHADE_NULL_BOUNDARY &&
        !is_caught(wave, &lit, features)) {
        PathVertex spot = load_spot(wave, path.number, features);
        connect_vertices(wave, &lit, &spot, features);
    }
}
