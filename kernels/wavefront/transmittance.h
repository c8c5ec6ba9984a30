/* Shadow rays that pass through null boundaries, thin glass and media. Such a ray is traced from
 * one surface to the next, and loses the transmittance of each segment and surface on the way. */
#pragma once

#include "kernels/bsdf/thin_sheet.h"
#include "kernels/material/resolve.h"
#include "kernels/material/shading.h"
#include "kernels/medium/distance.h"
#include "kernels/wavefront/radiance.h"

DEVICE Vec3 surface_transmittance(const SceneView *scene, SurfaceInteraction *interaction,
                                  Vec3 direction, VolumeStack volume_stack, uint32_t features)
{
    const Material *material = interaction->material;
    if (!(material->flags & MATERIAL_THIN)) {
        return broadcast(material->kind == MATERIAL_INVISIBLE ? 1.0f : 0.0f);
    }
    const Surface *surface = interaction->surface;
    interaction->texture_context = texture_context_at(scene, surface, interaction->hit, features);
    interaction->outside_ior =
        ior_around(scene->volumes, volume_stack, surface->volume, interaction->is_entering);
    ShadeKind kind =
        has_extensions((ShadeKind)material->kind, features) ? SHADE_EXTENDED : SHADE_GLASS;
    interaction_set_bsdf(interaction, scene, negate(normalize(direction)), kind, features);
    const Bsdf *bsdf = &interaction->bsdf;
    return has_delta_thin_glass(bsdf) ? thin_glass_transmittance(bsdf, interaction->wo)
                                      : broadcast(0.0f);
}

/* Takes a shadow ray up to its hit, and past it if it can. True if it must be traced again. */
DEVICE bool advance_shadow_ray(const Wave *wave, uint32_t slot, Hit hit, uint32_t features)
{
    const SceneView *scene = &wave->scene;
    const ShadowQueue *queue = &wave->shadows;
    ShadowOrigin origin = queue->origin[slot];
    ShadowDirection segment = queue->direction[slot];
    ShadowRadiance radiance = queue->radiance[slot];
    VolumeStack volume_stack = queue->volume_stack[slot];
    Vec3 direction = segment.vector;
    const Medium *medium = medium_within(scene->volumes, volume_stack);
    radiance.color = mul(radiance.color, transmittance(medium, hit.t * length(direction)));
    if (hit.primitive != NONE) {
        SurfaceInteraction interaction;
        interaction_init(&interaction, scene, hit, features);
        const Surface *surface = interaction.surface;
        interaction.material =
            scene->materials + material_of_hit(scene, surface, hit, radiance.seed, features);
        interaction.is_entering = dot(direction, interaction.point.normal) < 0.0f;
        radiance.color = mul(radiance.color, surface_transmittance(scene, &interaction, direction,
                                                                   volume_stack, features));
        Vec3 beyond = offset_ray_origin(interaction.point, direction);
        segment.vector =
            segment.t_max == INFINITY ? direction : add(sub(origin.point, beyond), direction);
        if (max_component(radiance.color) > 0.0f && dot(segment.vector, direction) > 0.0f) {
            origin.point = beyond;
            queue->origin[slot] = origin;
            queue->direction[slot] = segment;
            queue->radiance[slot] = radiance;
            queue->volume_stack[slot] =
                volume_stack_cross(volume_stack, surface->volume, interaction.is_entering);
            return true;
        }
    }
    if (max_component(radiance.color) > 0.0f) {
        add_shadow_radiance(wave, slot, origin.accumulator, radiance.color);
    }
    return false;
}

enum {
    FULL_ATTENUATION =
        FEATURE_VERTEX_ATTRIBUTES | FEATURE_TEXTURE_PROGRAMS | FEATURE_PRINCIPLED_EXTENSIONS
};

DEVICE_CALL bool plain_attenuation(const Wave *wave, uint32_t slot, Hit hit)
{
    return advance_shadow_ray(wave, slot, hit,
                              wave->scene.features & ~(FULL_ATTENUATION | FEATURE_MOTION));
}

DEVICE_CALL bool full_attenuation(const Wave *wave, uint32_t slot, Hit hit)
{
    return advance_shadow_ray(wave, slot, hit, wave->scene.features & ~FEATURE_MOTION);
}

/* A call saves the registers that any of its branches needs, so media and plain thin glass have one
 * of their own. The hit is on something still. */
DEVICE bool attenuate_shadow_ray(const Wave *wave, uint32_t slot, Hit hit)
{
    return wave->scene.features & FULL_ATTENUATION ? full_attenuation(wave, slot, hit)
                                                   : plain_attenuation(wave, slot, hit);
}
