/* Evaluates a material's textures at a surface interaction, which gives its BSDF and shading frame.
 */
#pragma once

#include "kernels/bsdf/prepare.h"
#include "kernels/geometry/interaction.h"
#include "kernels/material/extensions.h"
#include "kernels/material/parts.h"

DEVICE bool is_extended(ShadeKind kind)
{
    return kind == SHADE_EXTENDED || is_part(kind);
}

DEVICE bool has_extensions(ShadeKind kind, uint32_t features)
{
    return is_extended(kind) && (features & FEATURE_PRINCIPLED_EXTENSIONS);
}

DEVICE bool is_thin(const Material *material, ShadeKind kind, uint32_t features)
{
    bool may_be_thin = kind == SHADE_GLASS || has_extensions(kind, features);
    /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference) */
    return may_be_thin && (material->flags & MATERIAL_THIN);
}

/* Refraction scales radiance by 1 / eta^2, and leaving a solid undoes the scaling of entering it.
 * That fails where a path may leave through a hole or another lobe, so there it is left out. */
DEVICE void set_interface(Bsdf *bsdf, const SurfaceInteraction *interaction)
{
    float ior = interaction->material->ior;
    bsdf->ior = ior / interaction->outside_ior;
    bsdf->eta = interaction->is_entering ? bsdf->ior : interaction->outside_ior / ior;
    bsdf->is_inside = !interaction->is_entering;
    bsdf->keeps_radiance = interaction->surface->flags & SURFACE_MIXED_BOUNDARY;
}

DEVICE Bsdf bsdf_of(const SceneView *scene, const SurfaceInteraction *interaction, ShadeKind kind,
                    uint32_t features)
{
    const Material *material = interaction->material;
    const TextureContext *context = &interaction->texture_context;
    Vec3 color = color_at(scene, material->color, context, features);
    if ((features & FEATURE_TEXTURES) && (interaction->surface->flags & SURFACE_TINTED)) {
        color = mul(color, context->color);
    }
    Bsdf bsdf;
    bsdf.kind = is_extended(kind) ? BSDF_PRINCIPLED : (BsdfKind)kind;
    bool is_principled = bsdf.kind == BSDF_PRINCIPLED;
    bsdf.color = saturate3(color);
    bsdf.metal_color = bsdf.color;
    bsdf.roughness =
        kind == SHADE_DIFFUSE ? 1.0f : fraction_at(scene, material->roughness, context, features);
    bsdf.metallic =
        is_principled ? fraction_at(scene, material->metallic, context, features) : 0.0f;
    set_default_lobes(&bsdf);
    bsdf.transmission = material->transmission;
    bsdf.clearcoat = is_principled ? material->clearcoat : 0.0f;
    bsdf.clearcoat_roughness = material->clearcoat_roughness;
    bsdf.conductor_eta = material->conductor_eta;
    bsdf.conductor_k = material->conductor_k;
    bsdf.exact_fresnel = kind != SHADE_PRINCIPLED && (material->flags & MATERIAL_EXACT_FRESNEL);
    set_interface(&bsdf, interaction);
    bsdf.thin = is_thin(material, kind, features);
    bsdf.importance = false;
    bsdf.tables = scene->albedo_tables;
    if (has_extensions(kind, features)) {
        add_extensions(&bsdf, scene, interaction, features);
    }
    return bsdf;
}

#define MAX_LEAST_SHADING_COSINE 0.02f

DEVICE float least_shading_cosine(Vec3 normal, Vec3 wo)
{
    return minf(0.5f * dot(normal, wo), MAX_LEAST_SHADING_COSINE);
}

/* Leans a shading normal toward wo until wo is above its horizon, if only just. */
DEVICE Vec3 clamp_shading_normal(Vec3 shading_normal, Vec3 normal, Vec3 wo)
{
    float shortfall = least_shading_cosine(normal, wo) - dot(shading_normal, wo);
    return shortfall > 0.0f ? normalize(add_scaled(shading_normal, wo, shortfall)) : shading_normal;
}

/* Gives anisotropy and the clearcoat their own directions, once the shading frame has its normal.
 */
DEVICE void orient_lobes(SurfaceInteraction *interaction, const SceneView *scene, Vec3 wo,
                         uint32_t features)
{
    Bsdf *bsdf = &interaction->bsdf;
    if (bsdf->anisotropy > 0.0f) {
        orient_anisotropy(interaction, scene, features);
    }
    bool has_maps =
        (features & FEATURE_TEXTURES) && (interaction->material->flags & MATERIAL_CLEARCOAT_NORMAL);
    if (has_maps && bsdf->clearcoat > 0.0f) {
        Vec3 horizon = interaction->facing_normal;
        Vec3 normal = facing(clearcoat_normal_at(scene, interaction, features), horizon);
        bsdf->clearcoat_normal =
            to_local(interaction->frame, clamp_shading_normal(normal, horizon, wo));
        bsdf->has_clearcoat_normal = true;
        interaction->has_shading_normal = true;
    }
}

/* The interaction must have a material, of this kind. `wo` is in the world. */
DEVICE void interaction_set_bsdf(SurfaceInteraction *interaction, const SceneView *scene, Vec3 wo,
                                 ShadeKind kind, uint32_t features)
{
    const Material *material = interaction->material;
    Vec3 shading_normal = interaction->vertex_normal;
    /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference) */
    if ((features & FEATURE_TEXTURES) && (material->normal_map != NONE || material->bump != NONE)) {
        shading_normal = perturbed_normal(scene, material, interaction->surface, interaction->hit,
                                          interaction->texture_context, shading_normal, features);
    }
    interaction->bsdf = bsdf_of(scene, interaction, kind, features);
    interaction->whole_transmits = is_part(kind) && bsdf_transmits(&interaction->bsdf);
    if (is_part(kind)) {
        keep_only_part(&interaction->bsdf, kind);
    }
    Vec3 normal = facing(interaction->point.normal, wo);
    shading_normal = facing(shading_normal, normal);
    interaction->facing_normal = normal;
    interaction->retreat = 0.0f;
    interaction->has_shading_normal = max_component(abs3(sub(shading_normal, normal))) > 0.0f;
    if (kind != SHADE_DIFFUSE) {
        shading_normal = clamp_shading_normal(shading_normal, normal, wo);
    }
    interaction->frame = basis_from_normal(shading_normal);
    if (has_extensions(kind, features)) {
        orient_lobes(interaction, scene, wo, features);
    }
    interaction->wo = to_local(interaction->frame, wo);
    interaction->wo.z = maxf(interaction->wo.z, 1e-6f);
    bsdf_prepare(&interaction->bsdf, interaction->wo);
}

/* Reflects a direction in the plane of the interaction's horizon. */
DEVICE Vec3 mirror_in_surface(const SurfaceInteraction *interaction, Vec3 direction)
{
    Vec3 normal = interaction->facing_normal;
    return add_scaled(direction, normal, -2.0f * dot(direction, normal));
}
