/* Decides what happens to each path's ray, and queues it for the kernel that does that. */
#pragma once

#include "kernels/geometry/interaction.h"
#include "kernels/material/resolve.h"
#include "kernels/medium/distance.h"
#include "kernels/wavefront/path.h"

/* Dims the path by its medium. True if it scatters there, and then the hit's t says where. */
DEVICE bool fly(const Wave *wave, uint32_t slot, const Path *path, float limit)
{
    const Medium *medium = medium_around(&wave->scene, path);
    if (is_clear(medium)) {
        return false;
    }
    Vec2 u = sample_pair(path_sampler(wave, path->number),
                         step_dimension(path->steps, DIMENSION_DISTANCE));
    DistanceSample flight = sample_distance(medium, path->throughput, limit, u);
    wave->paths.throughput[slot] = vec4(mul(path->throughput, flight.weight), path->pdf);
    wave->hits.place[slot].x = flight.distance;
    return flight.scatters;
}

DEVICE ShadeKind kind_of_hit(const Wave *wave, uint32_t slot, Hit hit, uint32_t features)
{
    if (!(features & FEATURE_SORTING)) {
        return SHADE_DIFFUSE;
    }
    const SceneView *scene = &wave->scene;
    const Primitive *primitive =
        geometry_of(scene, hit.instance, features)->primitives + hit.primitive;
    const Surface *surface =
        surface_of(scene, hit.instance, float_bits(primitive->rows[0].w), features);
    uint32_t material = surface->material;
    /* Most hits are settled without reading the path. */
    if (scene->materials[material].kind == MATERIAL_MIX || surface->volume != NO_VOLUME) {
        Path path = load_path(&wave->paths, slot, features);
        material =
            material_of_hit(scene, surface, hit, ray_seed(wave, path.number, path.steps), features);
        if (path.bounces == 0 && scene->volumes[surface->volume].is_hidden) {
            wave->hits.material[slot] = NONE;
            return SHADE_NULL_BOUNDARY;
        }
        if (path.volume_stack != 0) {
            bool is_entering =
                dot(path.direction, surface_point(scene, hit, features).contact.normal) < 0.0f;
            if (is_overruled(scene->volumes, path.volume_stack, surface->volume, is_entering)) {
                wave->hits.material[slot] = NONE;
                return SHADE_NULL_BOUNDARY;
            }
        }
    }
    wave->hits.material[slot] = material;
    return (ShadeKind)scene->materials[material].kind;
}

DEVICE ShadeKind classify_path(const Wave *wave, uint32_t slot, uint32_t features)
{
    Hit hit = load_hit(&wave->hits, slot, features);
    bool scatters = false;
    if ((features & FEATURE_VOLUMES) && (wave->scene.shade_kinds >> SHADE_MEDIUM & 1u)) {
        Path path = load_path(&wave->paths, slot, features);
        scatters = fly(wave, slot, &path, hit.t);
    }
    if (scatters) {
        return SHADE_MEDIUM;
    }
    if (hit.primitive == NONE) {
        return SHADE_MISS;
    }
    return kind_of_hit(wave, slot, hit, features);
}

/* For each path of the round. */
DEVICE void sort_path(const Wave *wave, uint32_t slot, uint32_t features)
{
    ShadeKind kind = classify_path(wave, slot, features);
    wave->sorted[kind][claim_slot(&wave->counts->sorted[kind].value)] = slot;
}
