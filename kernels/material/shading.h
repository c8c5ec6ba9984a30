/* Evaluates a material's textures at a surface interaction, which gives its BSDF and shading frame.
 */
#pragma once

#include "kernels/bsdf/specular.h"
#include "kernels/geometry/interaction.h"
#include "kernels/material/bump.h"

DEVICE bool has_extensions(BsdfKind kind, uint32_t features)
{
    return kind == BSDF_PRINCIPLED && (features & FEATURE_PRINCIPLED_EXTENSIONS);
}

DEVICE bool is_thin(const Material *material, BsdfKind kind, uint32_t features)
{
    /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference) */
    return (kind == BSDF_GLASS || has_extensions(kind, features)) &&
           (material->flags & MATERIAL_THIN);
}

/* KHR_materials_pbrSpecularGlossiness has Schlick's Fresnel term with f0 = the specular colour,
 * over the diffuse colour times 1 - m, where m is f0's strongest channel. That term is m of a metal
 * of the colour f0 / m, plus 1 - m of a dielectric that reflects nothing head on. In this form,
 * rough metal gets its multiple scattering back. The roughness was read as the glossiness. */
DEVICE void set_specular_glossiness(Bsdf *bsdf)
{
    Vec3 f0 = min3(bsdf->tint.color, broadcast(1.0f));
    bsdf->roughness = 1.0f - bsdf->roughness;
    bsdf->metallic = max_component(f0);
    bsdf->metal_color = min3(reflected_hue(bsdf->tint, f0), broadcast(1.0f));
    bsdf->tint.color = broadcast(0.0f);
}

DEVICE void add_extensions(Bsdf *bsdf, const SceneView *scene, const Material *material,
                           const TextureContext *context, uint32_t features)
{
    bsdf->transmission = fraction_at(scene, material->transmission, context, features);
    if (material->flags & MATERIAL_SPECULAR_TINT) {
        bsdf->tint.is_set = true;
        bsdf->tint.strength = fraction_at(scene, material->specular, context, features);
        bsdf->tint.color =
            max3(color_at(scene, material->specular_color, context, features), broadcast(0.0f));
    }
    if (material->flags & MATERIAL_SPECULAR_GLOSSINESS) {
        set_specular_glossiness(bsdf);
    }
}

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
    bsdf.metal_color = bsdf.color;
    bsdf.transmission = material->transmission.value;
    bsdf.tint = no_specular_tint();
    bsdf.clearcoat = material->clearcoat;
    bsdf.clearcoat_roughness = material->clearcoat_roughness;
    bsdf.conductor_eta = material->conductor_eta;
    bsdf.conductor_k = material->conductor_k;
    bsdf.ior = material->ior / interaction->outside_ior;
    bsdf.eta = interaction->is_entering ? bsdf.ior : interaction->outside_ior / material->ior;
    bsdf.exact_fresnel = material->flags & MATERIAL_EXACT_FRESNEL;
    bsdf.thin = is_thin(material, kind, features);
    bsdf.importance = false;
    bsdf.tables = scene->albedo_tables;
    if (has_extensions(kind, features)) {
        add_extensions(&bsdf, scene, material, context, features);
    }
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
                                          interaction->texture_context, shading_normal, features);
    }
    interaction->bsdf = bsdf_of(scene, interaction, kind, features);
    interaction->transmission_gain = transmission_gain(&interaction->bsdf, interaction->surface);
    Vec3 normal = facing(interaction->point.normal, wo);
    shading_normal = facing(shading_normal, normal);
    interaction->facing_normal = normal;
    interaction->retreat = 0.0f;
    interaction->has_shading_normal = max_component(abs3(sub(shading_normal, normal))) > 0.0f;
    if (kind != BSDF_DIFFUSE) {
        shading_normal = clamp_shading_normal(shading_normal, normal, wo);
    }
    interaction->frame = basis_from_normal(shading_normal);
    interaction->wo = to_local(interaction->frame, wo);
    interaction->wo.z = maxf(interaction->wo.z, 1e-6f);
}

/* Reflects a direction in the plane of the interaction's horizon. */
DEVICE Vec3 mirror_in_surface(const SurfaceInteraction *interaction, Vec3 direction)
{
    Vec3 normal = interaction->facing_normal;
    return add_scaled(direction, normal, -2.0f * dot(direction, normal));
}
