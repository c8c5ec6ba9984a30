/* Evaluates a material's MaterialExtensions: its lobes' parameters, and their own frames. */
#pragma once

#include "kernels/bsdf/specular.h"
#include "kernels/material/bump.h"

DEVICE const MaterialExtensions *extensions_of(const SceneView *scene, const Material *material)
{
    return scene->material_extensions + material->extensions;
}

DEVICE Vec3 color_within(const SceneView *scene, ColorInput input, float least, float greatest,
                         const TextureContext *context, uint32_t features)
{
    Vec3 color = color_at(scene, input, context, features);
    return min3(max3(color, broadcast(least)), broadcast(greatest));
}

DEVICE float number_within(const SceneView *scene, NumberInput input, float least, float greatest,
                           const TextureContext *context, uint32_t features)
{
    ColorInput grey = {broadcast(input.value), input.texture};
    return color_within(scene, grey, least, greatest, context, features).x;
}

#define LOOK_UP_Number(input, ...) number_within(scene, input, __VA_ARGS__, context, features)
#define LOOK_UP_Color(input, ...) color_within(scene, input, __VA_ARGS__, context, features)
#define LOOK_UP_Lengths LOOK_UP_Color
#define LOOK_UP_Index(input, ...) (input).value
#define AS_LOOKUP(ID, name, type, lobe, fallback, least, greatest, doc) \
    bsdf->name = LOOK_UP_##type(extensions->name, (float)(least), (float)(greatest));

/* KHR_materials_pbrSpecularGlossiness has Schlick's Fresnel term with f0 = the specular colour,
 * over the diffuse colour times 1 - m, where m is f0's strongest channel. That term is m of a metal
 * of the colour f0 / m, plus 1 - m of a dielectric that reflects nothing head on. In this form,
 * rough metal gets its multiple scattering back. The roughness was read as the glossiness. */
DEVICE void set_specular_glossiness(Bsdf *bsdf)
{
    Vec3 f0 = saturate3(bsdf->specular_color);
    bsdf->roughness = 1.0f - bsdf->roughness;
    bsdf->metallic = max_component(f0);
    bsdf->metal_color = saturate3(scale(f0, quick_inverse(maxf(bsdf->metallic, 1e-20f))));
    bsdf->specular_color = broadcast(0.0f);
}

DEVICE void complete_thin_film(Bsdf *bsdf, const MaterialExtensions *extensions, float outside_ior)
{
    if (extensions->thinnest_film > 0.0f) {
        float thickest = extensions->iridescence_thickness.value;
        float way = quick_divide(bsdf->iridescence_thickness, maxf(thickest, 1e-20f));
        bsdf->iridescence_thickness = lerpf(extensions->thinnest_film, thickest, way);
    }
    bsdf->iridescence = bsdf->iridescence_thickness > 0.0f ? bsdf->iridescence : 0.0f;
    bsdf->iridescence_thickness *= outside_ior;
    bsdf->iridescence_ior = quick_divide(bsdf->iridescence_ior, outside_ior);
}

DEVICE void add_extensions(Bsdf *bsdf, const SceneView *scene,
                           const SurfaceInteraction *interaction, uint32_t features)
{
    const MaterialExtensions *extensions = extensions_of(scene, interaction->material);
    const TextureContext *context = &interaction->texture_context;
    LOBE_PARAMETERS(AS_LOOKUP)
    if (interaction->material->flags & MATERIAL_SPECULAR_GLOSSINESS) {
        set_specular_glossiness(bsdf);
    }
    complete_thin_film(bsdf, extensions, interaction->outside_ior);
    bsdf->has_specular_tint =
        bsdf->specular != 1.0f || bsdf->iridescence > 0.0f ||
        max_component(abs3(sub(bsdf->specular_color, broadcast(1.0f)))) > 0.0f;
    /* Anisotropy widens a lobe as roughness does, so as little of it counts as none. */
    bsdf->anisotropy = ggx_is_delta(bsdf->anisotropy) ? 0.0f : bsdf->anisotropy;
    /* A walk from the back would be in the open space around the shape. */
    bsdf->subsurface = interaction->is_entering ? bsdf->subsurface : 0.0f;
}

/* In the world. A mesh without texture coordinates takes a sphere's: u runs around its own Y. */
DEVICE Tangents anisotropy_tangents(const SceneView *scene, const SurfaceInteraction *interaction,
                                    uint32_t direction_map)
{
    const Surface *surface = interaction->surface;
    Hit hit = interaction->hit;
    if (surface->first_uv == NONE && surface->first_tangent == NONE &&
        !(surface->flags & SURFACE_QUADS)) {
        Matrix to_shape = read_matrix(scene->shape_spaces + surface->shape_space);
        Vec3 up = map_transposed(instance_to_object(scene, hit.instance, scene->features),
                                 map_transposed(to_shape, vec3(0.0f, 1.0f, 0.0f)));
        Tangents around = {cross(up, interaction->vertex_normal), up};
        return around;
    }
    uint32_t set = direction_map == NONE ? 0 : scene->textures[direction_map].uv_set;
    return tangents_to_world(scene, hit, normal_map_tangents(scene, surface, hit, set));
}

/* Turns the shading frame's x along the anisotropy, unless the tangents are degenerate. */
DEVICE void orient_anisotropy(SurfaceInteraction *interaction, const SceneView *scene,
                              uint32_t features)
{
    ColorInput map = {vec3(1.0f, 1.0f, 1.0f),
                      extensions_of(scene, interaction->material)->anisotropy_direction};
    Vec2 direction = vec2(1.0f, 0.0f);
    if (map.texture != NONE) {
        Vec3 texel = color_at(scene, map, &interaction->texture_context, features);
        direction = vec2(texel.x - 0.5f, texel.y - 0.5f);
    }
    float turns = interaction->bsdf.anisotropy_rotation * (1.0f / 360.0f);
    float sine;
    float cosine;
    quick_sin_cos(2.0f * PI * (turns - floorf(turns + 0.5f)), &sine, &cosine);
    direction = rotate_pair(direction, cosine, sine);

    Tangents tangents = anisotropy_tangents(scene, interaction, map.texture);
    Vec3 normal = interaction->frame.z;
    Vec3 along_u = normalize_any(add_scaled(tangents.dpdu, normal, -dot(normal, tangents.dpdu)));
    Vec3 along_v = facing(cross(normal, along_u), tangents.dpdv);
    Vec3 x = normalize(add_scaled(scale(along_u, direction.x), along_v, direction.y));
    if (dot(x, x) > 0.5f && fabsf(dot(x, normal)) < 1e-3f) {
        interaction->frame.x = x;
        interaction->frame.y = cross(normal, x);
    }
}

/* For a material with MATERIAL_CLEARCOAT_NORMAL; toward the front. */
DEVICE Vec3 clearcoat_normal_at(const SceneView *scene, const SurfaceInteraction *interaction,
                                uint32_t features)
{
    const MaterialExtensions *extensions = extensions_of(scene, interaction->material);
    Vec3 normal = interaction->vertex_normal;
    if (extensions->clearcoat_normal_map == NONE) {
        return normal;
    }
    Vec3 mapped = apply_normal_map(
        scene, extensions->clearcoat_normal_map, extensions->clearcoat_normal_scale,
        interaction->surface, interaction->hit, interaction->texture_context, normal, features);
    return dot(mapped, mapped) > 0.5f ? mapped : normal;
}
