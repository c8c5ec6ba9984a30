/* The passes that trace rays: where each gets a ray, and what it does with the answer. */
#pragma once

#include "kernels/grid/trace.h"
#include "kernels/material/shading.h"
#include "kernels/medium/distance.h"
#include "kernels/wavefront/path.h"

typedef enum {
    TRACE_PATHS,
    TRACE_SHADOWS,       /* anything in the way blocks them */
    TRACE_DIMMED_SHADOWS /* they go from surface to surface, through windows and media */
} TraceJob;

/* A shadow ray that has crossed this many surfaces is taken to be blocked. */
enum { MAX_SHADOW_BOUNDARIES = 4096 };

DEVICE TraceGoal goal_of(TraceJob job)
{
    return job == TRACE_SHADOWS ? FIND_ANY : FIND_NEAREST;
}

DEVICE Ray queued_ray(const Wave *wave, uint32_t slot, TraceJob job, uint32_t features)
{
    bool needs_seed = features & FEATURE_PASSABLE;
    if (job != TRACE_PATHS) {
        Vec4 direction = stream_load(wave->shadows.direction + slot);
        Ray ray = {xyz(wave->shadows.origin[slot]), xyz(direction), direction.w, 0,
                   needs_seed ? float_bits(wave->shadows.radiance[slot].w) : 0};
        return ray;
    }
    Vec4 origin = stream_load(wave->paths.origin + slot);
    Vec4 direction = stream_load(wave->paths.direction + slot);
    uint32_t progress = float_bits(direction.w);
    Ray ray = {xyz(origin), xyz(direction), INFINITY,
               progress_bounces(progress) == 0 ? (uint32_t)SURFACE_HIDDEN : 0,
               needs_seed ? ray_seed(wave, float_bits(origin.w), progress_steps(progress)) : 0};
    return ray;
}

/* The share of a shadow ray's light that a surface lets through. */
DEVICE Vec3 surface_transmittance(const SceneView *scene, SurfaceInteraction *interaction,
                                  Vec3 direction, VolumeStack volume_stack, uint32_t features)
{
    const Material *material = interaction->material;
    if (!(material->flags & MATERIAL_THIN)) {
        return broadcast(material->kind == MATERIAL_INVISIBLE ? 1.0f : 0.0f);
    }
    const Surface *surface = interaction->point.surface;
    interaction->spot = texture_context_at(scene, surface, interaction->hit, features);
    interaction->outside_ior =
        ior_around(scene->volumes, volume_stack, surface->volume, interaction->is_entering);
    Shading shading =
        shading_at(scene, interaction, negate(normalize(direction)), BSDF_GLASS, features);
    return is_window(&shading.bsdf) ? thin_glass_transmittance(&shading.bsdf, shading.wo.z)
                                    : broadcast(0.0f);
}

/* Takes a shadow ray up to its hit, and past it if it can. True if it must be traced again. */
DEVICE_CALL bool dim_shadow_ray(const Wave *wave, uint32_t slot, Hit hit)
{
    const SceneView *scene = &wave->scene;
    const ShadowQueue *queue = &wave->shadows;
    Vec4 origin = queue->origin[slot];
    Vec4 reach = queue->direction[slot];
    Vec4 radiance = queue->radiance[slot];
    VolumeStack volume_stack = queue->volume_stack[slot];
    Vec3 direction = xyz(reach);
    const Medium *medium = medium_within(scene->volumes, volume_stack);
    Vec3 light = mul(xyz(radiance), transmittance(medium, hit.t * length(direction)));
    if (hit.primitive != NONE) {
        SurfaceInteraction interaction;
        interaction.hit = hit;
        interaction.point = surface_point(scene, hit, scene->features);
        const Surface *surface = interaction.point.surface;
        interaction.material =
            scene->materials +
            material_of_hit(scene, surface, hit, float_bits(radiance.w), scene->features);
        interaction.is_entering = dot(direction, interaction.point.contact.normal) < 0.0f;
        light = mul(light, surface_transmittance(scene, &interaction, direction, volume_stack,
                                                 scene->features));
        Vec3 beyond = offset_ray_origin(interaction.point.contact, direction);
        Vec3 rest = reach.w == INFINITY ? direction : add(sub(xyz(origin), beyond), direction);
        if (max_component(light) > 0.0f && dot(rest, direction) > 0.0f) {
            queue->origin[slot] = vec4(beyond, origin.w);
            queue->direction[slot] = vec4(rest, reach.w);
            queue->radiance[slot] = vec4(light, radiance.w);
            queue->volume_stack[slot] =
                volume_stack_cross(volume_stack, surface->volume, interaction.is_entering);
            return true;
        }
    }
    if (max_component(light) > 0.0f) {
        gather_shadow_ray(wave, slot, float_bits(origin.w), light);
    }
    return false;
}

/* True if the slot now holds the next part of the same ray. */
DEVICE bool finish_ray(const Wave *wave, uint32_t slot, Hit hit, TraceJob job, uint32_t features)
{
    if (job == TRACE_DIMMED_SHADOWS) {
        return dim_shadow_ray(wave, slot, hit);
    }
    if (job == TRACE_PATHS) {
        Vec4 place = {hit.t, hit.uv.x, hit.uv.y, bits_float(hit.primitive)};
        stream_store(wave->hits.place + slot, place);
        if (features & FEATURE_INSTANCES) {
            wave->hits.instance[slot] = hit.instance;
        }
    } else if (hit.primitive == NONE) {
        uint32_t accumulator = float_bits(stream_load(wave->shadows.origin + slot).w);
        gather_shadow_ray(wave, slot, accumulator, xyz(stream_load(wave->shadows.radiance + slot)));
    }
    return false;
}
