/* Sorts paths into a queue for each ShadeKind, so that a shading kernel runs one kind of material.
 */
#pragma once

#include "kernels/geometry/interaction.h"
#include "kernels/material/resolve.h"
#include "kernels/wavefront/medium.h"

typedef struct {
    ShadeKind kind;
    bool is_textured;
} PathClass;

DEVICE PathClass plain_class(ShadeKind kind)
{
    PathClass plain = {kind, false};
    return plain;
}

/* Also queues the hit's material: the one that a mix resolves to, or NONE for a surface that is not
 * there for this path. */
DEVICE PathClass class_of_hit(const Wave *wave, uint32_t slot, Hit hit, uint32_t features)
{
    if (!(features & FEATURE_SORTING)) {
        return plain_class(SHADE_DIFFUSE);
    }
    const SceneView *scene = &wave->scene;
    const Primitive *primitive =
        geometry_of(scene, hit.instance, features)->primitives + hit.primitive;
    const Surface *surface = surface_of(scene, hit.instance, primitive_tag(primitive), features);
    uint32_t material = surface->material;
    /* Most hits are settled without reading the path. */
    if (scene->materials[material].kind == MATERIAL_MIX || surface->volume != NO_VOLUME) {
        Path path = load_path(&wave->paths, slot, features);
        material =
            material_of_hit(scene, surface, hit, ray_seed(wave, path.number, path.steps), features);
        if (path.bounces == 0 && scene->volumes[surface->volume].is_hidden) {
            wave->hits.material[slot] = NONE;
            return plain_class(SHADE_NULL_BOUNDARY);
        }
        if (path.volume_stack != 0) {
            SurfaceInteraction interaction;
            interaction_init(&interaction, scene, hit, features);
            bool is_entering = dot(path.direction, interaction.point.normal) < 0.0f;
            if (is_false_intersection(scene->volumes, path.volume_stack, surface->volume,
                                      is_entering)) {
                wave->hits.material[slot] = NONE;
                return plain_class(SHADE_NULL_BOUNDARY);
            }
        }
    }
    wave->hits.material[slot] = material;
    PathClass found = {(ShadeKind)scene->materials[material].kind,
                       (surface->flags & SURFACE_TEXTURED) != 0};
    return found;
}

DEVICE PathClass classify_path(const Wave *wave, uint32_t slot, uint32_t features)
{
    if ((features & FEATURE_SUBSURFACE) && wave->paths.throughput[slot].pdf == WALKS_INSIDE) {
        return plain_class(SHADE_SUBSURFACE);
    }
    Hit hit = load_hit(&wave->hits, slot, features);
    if (sample_medium(wave, slot, hit.t, features)) {
        return plain_class(SHADE_MEDIUM);
    }
    if (hit.primitive == NONE) {
        return plain_class(SHADE_MISS);
    }
    return class_of_hit(wave, slot, hit, features);
}

/* For each path of the round. */
DEVICE void sort_path(const Wave *wave, uint32_t slot, uint32_t features)
{
    ShadeKind kind = classify_path(wave, slot, features).kind;
    wave->sorted[kind][claim_slot(&wave->counts->sorted[kind].value)] = slot;
}
