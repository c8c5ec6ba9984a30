/* How any kind of path gets to a surface, and away from it again. */
#pragma once

#include "kernels/material/shading.h"
#include "kernels/wavefront/path.h"

/* The material is NULL where another solid overrules the surface, or it is hidden from the ray. */
DEVICE SurfaceInteraction interaction_at_hit(const Wave *wave, uint32_t slot, const Path *path,
                                             Hit hit, uint32_t features)
{
    const SceneView *scene = &wave->scene;
    SurfaceInteraction interaction;
    interaction.hit = hit;
    interaction.point = surface_point(scene, hit, features);
    const Surface *surface = interaction.point.surface;
    interaction.spot = texture_context_at(scene, surface, hit, features);
    uint32_t material = features & FEATURE_SORTING ? wave->hits.material[slot] : surface->material;
    interaction.material = material == NONE ? NULL : scene->materials + material;
    interaction.is_entering = dot(path->direction, interaction.point.contact.normal) < 0.0f;
    interaction.outside_ior =
        ior_around(scene->volumes, path->volume_stack, surface->volume, interaction.is_entering);
    return interaction;
}

/* Where a ray sets out. */
typedef struct {
    Vec3 origin;
    VolumeStack volume_stack;
} RayOrigin;

DEVICE RayOrigin spawn_ray(const Path *path, const SurfaceInteraction *interaction, Vec3 direction,
                           bool may_cross)
{
    HitPoint contact = interaction->point.contact;
    RayOrigin from = {offset_ray_origin(contact, may_cross ? direction : negate(path->direction)),
                      path->volume_stack};
    if (may_cross && (dot(direction, contact.normal) < 0.0f) == interaction->is_entering) {
        from.volume_stack = volume_stack_cross(
            path->volume_stack, interaction->point.surface->volume, interaction->is_entering);
    }
    return from;
}

DEVICE void go_straight_on(Path *path, const SurfaceInteraction *interaction)
{
    RayOrigin from = spawn_ray(path, interaction, path->direction, true);
    path->origin = from.origin;
    path->volume_stack = from.volume_stack;
}

/* The path that goes on along a perfectly smooth lobe, whose direction is in the shading basis. */
DEVICE Path branch(const Path *path, const SurfaceInteraction *interaction, const Shading *shading,
                   Vec3 local, Vec3 weight)
{
    Vec3 direction = normalize(from_local(shading->basis, local));
    if ((dot(direction, shading->normal) > 0.0f) != (local.z > 0.0f)) {
        direction = mirror_in_surface(shading, direction);
    }
    RayOrigin from = spawn_ray(path, interaction, direction, true);
    Path next = *path;
    next.bounces++;
    next.layer++;
    next.origin = from.origin;
    next.volume_stack = from.volume_stack;
    next.direction = direction;
    next.throughput = mul(path->throughput, weight);
    return next;
}
