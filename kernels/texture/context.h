/* The texture context of a hit, and a material's inputs evaluated there. */
#pragma once

#include "kernels/geometry/uv.h"
#include "kernels/texture/point.h"

DEVICE void add_vertex_colors(TextureContext *context, const Geometry *geometry,
                              const Surface *surface, PrimitiveKind kind, Hit hit,
                              uint32_t features)
{
    const Vec3 *colors = geometry->colors + surface->first_color;
    uint32_t index = hit.primitive - surface->first_primitive;
    if (kind != PRIMITIVE_TRIANGLE) {
        context->color = colors[index];
        return;
    }
    bool has_alphas = surface->flags & SURFACE_VERTEX_ALPHAS;
    const Vec3 *corners = colors + (has_alphas ? 4 : 3) * index;
    context->color =
        add_scaled(lerp3(corners[0], corners[1], hit.uv.x), sub(corners[2], corners[0]), hit.uv.y);
    if ((features & FEATURE_VERTEX_ATTRIBUTES) && has_alphas) {
        Vec3 alphas = corners[3];
        context->alpha = fmaf(alphas.z - alphas.x, hit.uv.y, lerpf(alphas.x, alphas.y, hit.uv.x));
    }
}

DEVICE TextureContext texture_context_at(const SceneView *scene, const Surface *surface, Hit hit,
                                         uint32_t features)
{
    TextureContext context =
        plain_texture_context(vec2(0.0f, 0.0f), broadcast(0.0f), broadcast(1.0f));
    if (!(features & FEATURE_TEXTURES) || !(surface->flags & SURFACE_TEXTURED)) {
        return context;
    }
    const Geometry *geometry = geometry_of(scene, hit.instance, features);
    PrimitiveVectors p = primitive_read(geometry->primitives + hit.primitive);
    context.uv = hit_uv(scene, surface, hit, features);
    if (scene->has_solid_textures) {
        context.position = map_point(read_matrix(scene->shape_spaces + surface->shape_space),
                                     primitive_hit_point(p, hit.uv, features).position);
    }
    if (surface->first_color != NONE) {
        add_vertex_colors(&context, geometry, surface, kind_of(p, features), hit, features);
    }
    context.barycentrics = hit.uv;
    if (features & FEATURE_TEXTURE_PROGRAMS) {
        context.primitive = hit.primitive;
        context.instance = hit.instance;
    }
    if ((features & FEATURE_VERTEX_ATTRIBUTES) && uv_set_count(surface) > 1) {
        context.uv_set_count = uv_set_count(surface);
        context.corner_uvs = corner_uvs(geometry, surface, hit);
    }
    return context;
}

DEVICE bool is_program(const SceneView *scene, uint32_t texture, uint32_t features)
{
    return (features & FEATURE_TEXTURE_PROGRAMS) &&
           scene->textures[texture].kind == TEXTURE_PROGRAM;
}

DEVICE Vec3 texture_at(const SceneView *scene, uint32_t index, TextureContext context,
                       uint32_t features)
{
    return is_program(scene, index, features)
               ? program_at(scene, index, context)
               : pattern_or_image_at(scene->textures, index, context, features);
}

DEVICE Vec3 color_at(const SceneView *scene, ColorInput input, const TextureContext *context,
                     uint32_t features)
{
    if (!(features & FEATURE_TEXTURES) || input.texture == NONE) {
        return input.value;
    }
    return mul(input.value, texture_at(scene, input.texture, *context, features));
}

/* From 0 to 1. */
DEVICE float fraction_at(const SceneView *scene, NumberInput input, const TextureContext *context,
                         uint32_t features)
{
    ColorInput grey = {broadcast(input.value), input.texture};
    return clampf(color_at(scene, grey, context, features).x, 0.0f, 1.0f);
}
