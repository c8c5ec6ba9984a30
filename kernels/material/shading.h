/* Evaluates a material's textures at a surface interaction, which gives its BSDF and shading frame.
 */
#pragma once

#include "kernels/geometry/interaction.h"
#include "kernels/material/bump.h"

DEVICE Bsdf bsdf_of(const SceneView *scene, const SurfaceInteraction *interaction, BsdfKind kind,
                    uint32_t features)
{
    const Material *material = interaction->material;
    const TextureContext *context = &interaction->texture_context;
    Vec3 color = color_at(scene, material->color, context, features);
    if ((features & FEATURE_TEXTURES) && (interaction->surface->flags & SURFACE_TINTED)) {
        color = mul(color, context->color);
    }
    Bsdf bsdf;
    bsdf.kind = kind;
    bsdf.color = min3(max3(color, broadcast(0.0f)), broadcast(1.0f));
    bsdf.roughness =
        kind == BSDF_DIFFUSE ? 1.0f : fraction_at(scene, material->roughness, context, features);
    bsdf.metallic =
        kind == BSDF_PRINCIPLED ? fraction_at(scene, material->metallic, context, features) : 0.0f;
    bsdf.transmission = material->transmission;
    bsdf.clearcoat = material->clearcoat;
    bsdf.clearcoat_roughness = material->clearcoat_roughness;
    bsdf.conductor_eta = material->conductor_eta;
    bsdf.conductor_k = material->conductor_k;
    bsdf.ior = material->ior / interaction->outside_ior;
    bsdf.eta = interaction->is_entering ? bsdf.ior : interaction->outside_ior / material->ior;
    bsdf.exact_fresnel = material->flags & MATERIAL_EXACT_FRESNEL;
    bsdf.thin = material->flags & MATERIAL_THIN;
    bsdf.importance = false;
    bsdf.tables = scene->albedo_tables;
    return bsdf;
}

/* Leans a shading normal toward wo until wo is above its horizon, if only just. */
DEVICE Vec3 clamp_shading_normal(Vec3 shading_normal, Vec3 normal, Vec3 wo)
{
    float shortfall = minf(0.5f * dot(normal, wo), 0.02f) - dot(shading_normal, wo);
    return shortfall > 0.0f ? normalize(add_scaled(shading_normal, wo, shortfall)) : shading_normal;
}

/* Refraction scales radiance by 1 / eta^2, and leaving a solid undoes the scaling of entering it.
 * That fails where a path may leave through a hole or another glass, so there this factor cancels
 * it. */
DEVICE float transmission_gain(const Bsdf *bsdf, const Surface *surface)
{
    bool refracts = bsdf_transmits(bsdf) && !bsdf->thin;
    return refracts && (surface->flags & SURFACE_MIXED_BOUNDARY) ? square(bsdf->eta) : 1.0f;
}

/* The interaction must have a material, of this kind. `wo` is in the world. */
DEVICE void interaction_set_bsdf(SurfaceInteraction *interaction, const SceneView *scene, Vec3 wo,
                                 BsdfKind kind, uint32_t features)
{
    const Material *material = interaction->material;
    Vec3 shading_normal = interaction->vertex_normal;
    /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference) */
    if ((features & FEATURE_TEXTURES) && (material->normal_map != NONE || material->bump != NONE)) {
        shading_normal = perturbed_normal(scene, material, interaction->surface, interaction->hit,
                                          interaction->texture_context, shading_normal);
    }
    interaction->bsdf = bsdf_of(scene, interaction, kind, features);
    interaction->transmission_gain = transmission_gain(&interaction->bsdf, interaction->surface);
    Vec3 normal = facing(interaction->point.normal, wo);
    shading_normal = facing(shading_normal, normal);
    interaction->facing_normal = normal;
    interaction->has_shading_normal = max_component(abs3(sub(shading_normal, normal))) > 0.0f;
    if (kind != BSDF_DIFFUSE) {
        shading_normal = clamp_shading_normal(shading_normal, normal, wo);
    }
    interaction->frame = basis_from_normal(shading_normal);
    interaction->wo = to_local(interaction->frame, wo);
    interaction->wo.z = maxf(interaction->wo.z, 1e-6f);
}

/* Reflects a direction in the plane of the geometric normal. */
DEVICE Vec3 mirror_in_surface(const SurfaceInteraction *interaction, Vec3 direction)
{
    Vec3 normal = interaction->facing_normal;
    return add_scaled(direction, normal, -2.0f * dot(direction, normal));
}
