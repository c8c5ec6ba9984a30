/* How a path of any integrator arrives at a surface, and spawns rays from it. */
#pragma once

#include "kernels/bsdf/dispersion.h"
#include "kernels/material/shading.h"
#include "kernels/material/terminator.h"
#include "kernels/wavefront/path.h"

/* For the hit in a queue's `slot`. The material is NULL at a false intersection (see
 * volume_stack.h), and where the surface is hidden from the ray. */
DEVICE void interaction_from_queue(SurfaceInteraction *interaction, const SceneView *scene,
                                   const HitQueue *hits, uint32_t slot, const Path *path, Hit hit,
                                   uint32_t features)
{
    interaction_init(interaction, scene, hit, features);
    const Surface *surface = interaction->surface;
    interaction->texture_context = texture_context_at(scene, surface, hit, features);
    uint32_t material = features & FEATURE_SORTING ? hits->material[slot] : surface->material;
    interaction->material = material == NONE ? NULL : scene->materials + material;
    interaction->is_entering = dot(path->direction, interaction->point.normal) < 0.0f;
    interaction->outside_ior =
        ior_around(scene->volumes, path->volume_stack, surface->volume, interaction->is_entering);
}

/* For the hit of the round's path in `slot`. */
DEVICE void interaction_from_path(SurfaceInteraction *interaction, const Wave *wave, uint32_t slot,
                                  const Path *path, Hit hit, uint32_t features)
{
    interaction_from_queue(interaction, &wave->scene, &wave->hits, slot, path, hit, features);
}

/* Narrows a dispersive BSDF, and the path's throughput, to the path's wavelength. */
DEVICE void disperse_for_path(SurfaceInteraction *interaction, const Wave *wave, Path *path)
{
    if (disperses(&interaction->bsdf)) {
        Vec2 u = sample_pair(path_sampler(wave, path->number), DIMENSION_WAVELENGTH);
        Vec3 factor = disperse(&interaction->bsdf, interaction->material->ior, path->throughput, u);
        path->throughput = mul(path->throughput, factor);
    }
}

/* Gives the interaction its BSDF, for the wavelength of a path that may be dispersed there. */
DEVICE void set_bsdf_for_path(SurfaceInteraction *interaction, const Wave *wave, Path *path,
                              ShadeKind kind, uint32_t features)
{
    interaction_set_bsdf(interaction, &wave->scene, negate(path->direction), kind, features);
    disperse_for_path(interaction, wave, path);
}

/* Moves the path's ray through the surface, from where it goes on toward `direction`. */
DEVICE void cross_surface(Path *path, const SurfaceInteraction *interaction, Vec3 direction)
{
    path->origin = offset_ray_origin(interaction->point, path->direction);
    path->direction = direction;
    path->volume_stack = volume_stack_cross(path->volume_stack, interaction->surface->volume,
                                            interaction->is_entering);
}

/* The path with a new ray, which leaves the interaction toward `direction`. Unless `may_transmit`,
 * it starts on the side that the path came from, wherever rounding has put the direction. */
DEVICE Path spawn_ray(const Path *path, const SurfaceInteraction *interaction, Vec3 direction,
                      bool may_transmit)
{
    Path next = *path;
    if (may_transmit && dot(direction, interaction->facing_normal) < 0.0f) {
        cross_surface(&next, interaction, direction);
        return next;
    }
    next.origin = offset_ray_origin(interaction->point, negate(path->direction));
    next.direction = direction;
    if (interaction->retreat > 0.0f) {
        next.origin =
            add_scaled(next.origin, path->direction, -retreat_toward(interaction, direction));
    }
    return next;
}

/* Moves the path's ray past a null boundary. */
DEVICE void skip_intersection(Path *path, const SurfaceInteraction *interaction)
{
    cross_surface(path, interaction, path->direction);
}

/* The path that goes on along a delta lobe, whose direction `wi` is in the shading frame. */
DEVICE Path spawn_delta_ray(const Path *path, const SurfaceInteraction *interaction, Vec3 wi,
                            bool is_reflection, Vec3 weight)
{
    Vec3 direction = normalize(from_local(interaction->frame, wi));
    if ((dot(direction, interaction->facing_normal) > 0.0f) != is_reflection) {
        direction = mirror_in_surface(interaction, direction);
    }
    Path next = spawn_ray(path, interaction, direction, true);
    next.pdf = 0.0f;
    next.bounces++;
    next.layer++;
    next.throughput = mul(path->throughput, weight);
    return next;
}
