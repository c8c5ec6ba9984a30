/* The AOVs that describe the surface at a pixel's centre: its labels, shading normal and material.
 * They are ground truth, so none depends on a random number: a mix is averaged, not sampled. */
#pragma once

#include "kernels/film/planes.h"
#include "kernels/material/resolve.h"
#include "kernels/material/shading.h"

/* What one plain material shows at a point, or the weighted mean of several. */
typedef struct {
    Vec3 normal;
    Vec3 base_color;
    float roughness;
    float metallic;
} Appearance;

DEVICE Label label_at(const SceneView *scene, const Surface *surface, Hit hit)
{
    const SceneLabels *labels = &scene->labels;
    SurfaceLabel own = labels->surfaces[surface - scene->surfaces];
    if (own.first_part != NONE) {
        uint32_t triangle = hit.primitive - surface->first_primitive;
        own.label.part = labels->triangle_parts[(size_t)own.first_part + triangle];
    }
    Label zeros = {0, 0};
    return inherit_label(inherit_label(zeros, labels->instances[hit.instance]), own.label);
}

/* Without the lobes of MaterialExtensions, whose many textures no AOV shows. */
DEVICE Bsdf base_bsdf_of(const SceneView *scene, const SurfaceInteraction *interaction)
{
    const Material *material = interaction->material;
    uint32_t features = scene->features & ~(uint32_t)FEATURE_PRINCIPLED_EXTENSIONS;
    Bsdf bsdf = bsdf_of(scene, interaction, (ShadeKind)material->kind, features);
    if (material->flags & MATERIAL_SPECULAR_GLOSSINESS) {
        bsdf.specular_color = color_at(scene, extensions_of(scene, material)->specular_color,
                                       &interaction->texture_context, features);
        set_specular_glossiness(&bsdf);
    }
    return bsdf;
}

DEVICE Vec3 base_color_of(const SceneView *scene, const SurfaceInteraction *interaction,
                          const Bsdf *bsdf)
{
    const Surface *surface = interaction->surface;
    if (surface->flags & SURFACE_UNLIT) {
        return color_at(scene, surface->emission, &interaction->texture_context, scene->features);
    }
    return bsdf->exact_fresnel ? fresnel_conductor_f0(bsdf->conductor_eta, bsdf->conductor_k)
                               : lerp3(bsdf->color, bsdf->metal_color, bsdf->metallic);
}

/* Of the interaction's material, which must have a BSDF. The normal is on the front. */
DEVICE Appearance appearance_of(const SceneView *scene, const SurfaceInteraction *interaction)
{
    const Material *material = interaction->material;
    Vec3 normal = interaction->vertex_normal;
    if (material->normal_map != NONE || material->bump != NONE) {
        normal = perturbed_normal(scene, material, interaction->surface, interaction->hit,
                                  interaction->texture_context, normal, scene->features);
    }
    Bsdf bsdf = base_bsdf_of(scene, interaction);
    Appearance appearance = {facing(normal, interaction->point.normal),
                             base_color_of(scene, interaction, &bsdf), bsdf.roughness,
                             bsdf.kind == BSDF_METAL ? 1.0f : bsdf.metallic};
    return appearance;
}

DEVICE Appearance lerp_appearance(Appearance a, Appearance b, float t)
{
    Appearance between = {lerp3(a.normal, b.normal, t), lerp3(a.base_color, b.base_color, t),
                          lerpf(a.roughness, b.roughness, t), lerpf(a.metallic, b.metallic, t)};
    return between;
}

/* Each part of a mix counts by the share of rays that it stops. Only under an `alpha_threshold` of
 * 0 can a surface show that stops none, and then opacity is ignored. */
DEVICE Appearance mean_appearance(const SceneView *scene, SurfaceInteraction *interaction)
{
    Appearance mean = {broadcast(0.0f), broadcast(0.0f), 0.0f, 0.0f};
    float total = 0.0f;
    NO_UNROLL
    for (int attempt = 0; attempt < 2 && total == 0.0f; attempt++) {
        OpacityRule rule = attempt == 0 ? TEST_OPACITY : IGNORE_OPACITY;
        MixWalk walk = mix_walk_begin(interaction->surface->material);
        while (walk.count > 0) {
            MixPart part = mix_walk_next(&walk, scene, &interaction->texture_context, rule);
            uint32_t kind = part.material->kind;
            if (part.weight > 0.0f && kind != MATERIAL_INVISIBLE && kind != MATERIAL_MIX) {
                interaction->material = part.material;
                total += part.weight;
                mean =
                    lerp_appearance(mean, appearance_of(scene, interaction), part.weight / total);
            }
        }
    }
    return mean;
}

/* A normal that a map or smoothing has tilted away from `wo` is leant back, as it is for shading.
 */
DEVICE Vec3 normal_toward(const SurfaceInteraction *interaction, Vec3 normal, Vec3 wo)
{
    Vec3 geometric = facing(interaction->point.normal, wo);
    normal = dot(normal, normal) > 1e-6f ? normalize(normal) : interaction->vertex_normal;
    return clamp_shading_normal(facing(normal, geometric), geometric, wo);
}

DEVICE void store_vector(float *values, Vec3 vector)
{
    values[0] = vector.x;
    values[1] = vector.y;
    values[2] = vector.z;
}

/* Fills a pixel's FIRST_SURFACE_VALUES. The call keeps this out of the pass that finds depth. */
DEVICE_CALL void record_first_surface(const SceneView *scene, Hit hit, Vec3 wo, float *values)
{
    SurfaceInteraction interaction;
    interaction_init(&interaction, scene, hit, scene->features);
    interaction.texture_context =
        texture_context_at(scene, interaction.surface, hit, scene->features);
    interaction.is_entering = true;
    interaction.outside_ior = 1.0f;
    if (scene->labels.surfaces) {
        Label label = label_at(scene, interaction.surface, hit);
        values[FIRST_SURFACE_ID] = (float)label.id;
        values[FIRST_SURFACE_PART] = (float)label.part;
    }
    Appearance appearance = mean_appearance(scene, &interaction);
    store_vector(values + FIRST_SURFACE_NORMAL, normal_toward(&interaction, appearance.normal, wo));
    store_vector(values + FIRST_SURFACE_BASE_COLOR, appearance.base_color);
    values[FIRST_SURFACE_ROUGHNESS] = appearance.roughness;
    values[FIRST_SURFACE_METALLIC] = appearance.metallic;
}
