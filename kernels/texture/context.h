/* The texture context of a hit, and a material's inputs evaluated there. */
#pragma once

#include "kernels/geometry/uv.h"
#include "kernels/texture/lookup.h"

DEVICE Vec3 vertex_color(const Geometry *geometry, const Surface *surface, PrimitiveKind kind,
                         Hit hit)
{
    uint32_t index = hit.primitive - surface->first_primitive;
    if (kind != PRIMITIVE_TRIANGLE) {
        return geometry->colors[surface->first_color + index];
    }
    const Vec3 *corners = geometry->colors + surface->first_color + 3 * index;
    return add_scaled(lerp3(corners[0], corners[1], hit.uv.x), sub(corners[2], corners[0]),
                      hit.uv.y);
}

DEVICE TextureContext texture_context_at(const SceneView *scene, const Surface *surface, Hit hit,
                                         uint32_t features)
{
    TextureContext context = {{0.0f, 0.0f}, {0.0f, 0.0f, 0.0f}, {1.0f, 1.0f, 1.0f}};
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
        context.color = vertex_color(geometry, surface, kind_of(p, features), hit);
    }
    return context;
}

DEVICE Vec3 color_at(const SceneView *scene, ColorInput input, const TextureContext *context,
                     uint32_t features)
{
    if (!(features & FEATURE_TEXTURES) || input.texture == NONE) {
        return input.value;
    }
    return mul(input.value, texture_at(scene->textures, input.texture, *context));
}

/* From 0 to 1. */
DEVICE float fraction_at(const SceneView *scene, NumberInput input, const TextureContext *context,
                         uint32_t features)
{
    ColorInput grey = {broadcast(input.value), input.texture};
    return clampf(color_at(scene, grey, context, features).x, 0.0f, 1.0f);
}
