/* A material at one point, asked in the world's directions.
 *
 * A shading normal tilts the material's hemispheres against the surface's. Whatever it would then
 * send to the wrong side of the surface is mirrored back, so no light is lost, nothing goes black
 * at grazing angles, and no light leaks through. */
#pragma once

#include "kernels/bsdf/bsdf.h"
#include "kernels/material/bump.h"

typedef struct {
    Bsdf bsdf;
    Basis basis; /* around the shading normal */
    Vec3 normal; /* the surface's own, on the side that the path came from */
    Vec3 wo;     /* in the basis */
    float gain;  /* multiplies what it transmits */
    bool is_tilted;
} Shading;

/* All that a hit's material is evaluated from. */
typedef struct {
    Hit hit;
    SurfacePoint point;
    TextureContext spot;
    const Material *material;
    bool is_entering;  /* it was hit from the front */
    float outside_ior; /* of what fills the space around the shape */
} SurfaceInteraction;

DEVICE Bsdf bsdf_of(const SceneView *scene, const SurfaceInteraction *interaction, BsdfKind kind,
                    uint32_t features)
{
    const Material *material = interaction->material;
    const TextureContext *spot = &interaction->spot;
    Vec3 color = color_at(scene, material->color, spot, features);
    if ((features & FEATURE_TEXTURES) && (interaction->point.surface->flags & SURFACE_TINTED)) {
        color = mul(color, spot->color);
    }
    Bsdf bsdf;
    bsdf.kind = kind;
    bsdf.color = min3(max3(color, broadcast(0.0f)), broadcast(1.0f));
    bsdf.roughness =
        kind == BSDF_DIFFUSE ? 1.0f : share_at(scene, material->roughness, spot, features);
    bsdf.metallic =
        kind == BSDF_PRINCIPLED ? share_at(scene, material->metallic, spot, features) : 0.0f;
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
DEVICE Vec3 normal_that_sees(Vec3 shading_normal, Vec3 normal, Vec3 wo)
{
    float shortfall = minf(0.5f * dot(normal, wo), 0.02f) - dot(shading_normal, wo);
    return shortfall > 0.0f ? normalize(add_scaled(shading_normal, wo, shortfall)) : shading_normal;
}

/* Refraction scales radiance by the square of the index, and the way out undoes the way in. Where a
 * path may leave by a hole or by another glass nothing would, so there the scaling is cancelled. */
DEVICE float transmission_gain(const Bsdf *bsdf, const Surface *surface)
{
    bool refracts = bsdf_transmits(bsdf) && !bsdf->thin;
    return refracts && (surface->flags & SURFACE_PATCHY) ? square(bsdf->eta) : 1.0f;
}

/* Not for a crossing, which is the one kind of encounter that may have no material. */
DEVICE Shading shading_at(const SceneView *scene, const SurfaceInteraction *interaction, Vec3 wo,
                          BsdfKind kind, uint32_t features)
{
    const Material *material = interaction->material;
    Vec3 shading_normal = interaction->point.shading_normal;
    /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference) */
    if ((features & FEATURE_TEXTURES) && (material->normal_map != NONE || material->bump != NONE)) {
        shading_normal = perturbed_normal(scene, material, interaction->point.surface,
                                          interaction->hit, interaction->spot, shading_normal);
    }
    Shading shading;
    shading.bsdf = bsdf_of(scene, interaction, kind, features);
    shading.gain = transmission_gain(&shading.bsdf, interaction->point.surface);
    shading.normal = facing(interaction->point.contact.normal, wo);
    shading_normal = facing(shading_normal, shading.normal);
    shading.is_tilted = max_component(abs3(sub(shading_normal, shading.normal))) > 0.0f;
    if (kind != BSDF_DIFFUSE) {
        shading_normal = normal_that_sees(shading_normal, shading.normal, wo);
    }
    shading.basis = basis_from_normal(shading_normal);
    shading.wo = to_local(shading.basis, wo);
    shading.wo.z = maxf(shading.wo.z, 1e-6f);
    return shading;
}

/* Smooth thin glass, which shadow rays pass straight through. */
DEVICE bool is_window(const Bsdf *bsdf)
{
    return bsdf->kind == BSDF_GLASS && bsdf->thin && bsdf_is_delta(bsdf);
}

DEVICE Vec3 mirror_in_surface(const Shading *shading, Vec3 direction)
{
    return add_scaled(direction, shading->normal, -2.0f * dot(direction, shading->normal));
}

/* What the material sends toward `direction`, if it means that for this side of the surface. */
DEVICE BsdfEval eval_for_side(const Shading *shading, Vec3 direction, bool is_reflection)
{
    Vec3 wi = to_local(shading->basis, direction);
    BsdfEval nothing = {broadcast(0.0f), 0.0f};
    return (wi.z > 0.0f) == is_reflection ? bsdf_eval(&shading->bsdf, shading->wo, wi) : nothing;
}

DEVICE BsdfEval shading_eval(const Shading *shading, Vec3 wi)
{
    bool is_reflection = dot(wi, shading->normal) > 0.0f;
    BsdfEval sum = eval_for_side(shading, wi, is_reflection);
    if (shading->is_tilted) {
        BsdfEval twin = eval_for_side(shading, mirror_in_surface(shading, wi), is_reflection);
        sum.value = add(sum.value, twin.value);
        sum.pdf += twin.pdf;
    }
    sum.value = scale(sum.value, is_reflection ? 1.0f : shading->gain);
    return sum;
}

/* The weight is that of the direction as it was drawn; the pdf counts its mirror image too. */
DEVICE BsdfSample shading_sample(const Shading *shading, float u_lobe, Vec2 u)
{
    BsdfSample sample = bsdf_sample(&shading->bsdf, shading->wo, u_lobe, u);
    bool is_reflection = sample.wi.z > 0.0f;
    Vec3 drawn = normalize(from_local(shading->basis, sample.wi));
    Vec3 twin = mirror_in_surface(shading, drawn);
    sample.wi = (dot(drawn, shading->normal) > 0.0f) == is_reflection ? drawn : twin;
    sample.weight = scale(sample.weight, is_reflection ? 1.0f : shading->gain);
    if (shading->is_tilted && sample.pdf > 0.0f) {
        sample.pdf += eval_for_side(shading, twin, is_reflection).pdf;
    }
    return sample;
}
