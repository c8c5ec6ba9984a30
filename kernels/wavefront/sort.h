/* Sorts paths into a queue for each ShadeKind, so that a shading kernel runs one kind of material.
 */
#pragma once

#include "kernels/geometry/interaction.h"
#include "kernels/integrators/manifold/ownership.h"
#include "kernels/material/parts.h"
#include "kernels/material/resolve.h"
#include "kernels/wavefront/medium.h"

typedef struct {
    ShadeKind kind;
    bool is_textured;
    uint32_t material; /* of its hit, if that was looked up; else NONE */
} PathClass;

DEVICE PathClass plain_class(ShadeKind kind)
{
    PathClass plain = {kind, false, NONE};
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
    bool may_be_absent =
        surface->volume != NO_VOLUME && (scene->shade_kinds >> SHADE_NULL_BOUNDARY & 1u);
    if (scene->materials[material].kind == MATERIAL_MIX || may_be_absent) {
        Path path = load_path(&wave->paths, slot, features);
        material =
            material_of_hit(scene, surface, hit, ray_seed(wave, path.number, path.steps), features);
        if (path.bounces == 0 && scene->volumes[surface->volume].is_hidden) {
            wave->hits.material[slot] = NONE;
            return plain_class(SHADE_NULL_BOUNDARY);
        }
        if (path.volume_stack != 0 && path.volume_stack != surface->volume) {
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
                       (surface->flags & SURFACE_TEXTURED) != 0, material};
    return found;
}

DEVICE PathClass classify_path(const Wave *wave, uint32_t slot, uint32_t features)
{
    Hit hit = load_hit(&wave->hits, slot, features);
    if ((features & FEATURE_SUBSURFACE) && wave->paths.throughput[slot].pdf == WALKS_INSIDE) {
        return plain_class(SHADE_SUBSURFACE);
    }
    if (sample_medium(wave, slot, hit.t, features)) {
        return plain_class(SHADE_MEDIUM);
    }
    if (hit.primitive == NONE) {
        return plain_class(SHADE_MISS);
    }
    return class_of_hit(wave, slot, hit, features);
}

/* For a hit of SHADE_EXTENDED: the part of its material that shades it, if one may. A specular
 * chain and its receiver take their materials whole, so the paths that they replace must too. */
DEVICE ShadeKind part_for_path(const Wave *wave, uint32_t slot, const Material *material,
                               uint32_t features)
{
    if (!(material->flags & MATERIAL_BY_PARTS)) {
        return SHADE_EXTENDED;
    }
    uint32_t parts = parts_of(material);
    if (is_one_part(parts)) {
        return (ShadeKind)lowest_bit(parts);
    }
    if (tracks_chains(features)) {
        return SHADE_EXTENDED;
    }
    Sampler sampler = path_sampler(wave, wave->paths.origin[slot].number);
    uint32_t steps = progress_steps(wave->paths.direction[slot].progress);
    float u = sample_pair(sampler, step_dimension(steps, DIMENSION_CHOICES)).y;
    return choose_part(material, &u);
}

/* The path tracer's queue for a path. */
DEVICE PathClass queue_of_path(const Wave *wave, uint32_t slot, uint32_t features)
{
    PathClass found = classify_path(wave, slot, features);
    if ((features & FEATURE_PRINCIPLED_EXTENSIONS) && found.kind == SHADE_EXTENDED) {
        found.kind = part_for_path(wave, slot, wave->scene.materials + found.material, features);
    }
    return found;
}

/* For each path of the round. */
DEVICE void sort_path(const Wave *wave, uint32_t slot, uint32_t features)
{
    queue_for_shading(wave, slot, queue_of_path(wave, slot, features).kind);
}
