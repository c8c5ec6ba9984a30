/* Where a hit lies in its textures. */
#pragma once

#include "kernels/geometry/shape.h"
#include "kernels/math/spherical.h"
#include "kernels/scene.h"
#include "kernels/texture/lookup.h"

/* Texture coordinates, and how the point moves with each, in the geometry's space. */
typedef struct {
    Vec2 uv;
    Vec3 dpdu;
    Vec3 dpdv;
} Patch;

DEVICE Patch triangle_patch(const Geometry *geometry, const Surface *surface, PrimitiveVectors p,
                            Hit hit)
{
    uint32_t triangle = hit.primitive - surface->first_primitive;
    bool is_second = (surface->flags & SURFACE_QUADS) && triangle % 2 == 1;
    Vec2 first = vec2(0.0f, 0.0f);
    Vec2 to_b = vec2(1.0f, is_second ? 1.0f : 0.0f);
    Vec2 to_c = vec2(is_second ? 0.0f : 1.0f, 1.0f);
    if (surface->first_uv != NONE) {
        const Vec2 *corners = geometry->uvs + surface->first_uv + 3 * triangle;
        first = corners[0];
        to_b = vec2(corners[1].x - first.x, corners[1].y - first.y);
        to_c = vec2(corners[2].x - first.x, corners[2].y - first.y);
    }
    float per_area = quick_inverse(difference_of_products(to_b.x, to_c.y, to_b.y, to_c.x));
    Vec3 edge_b = scale(sub(p.b, p.a), per_area);
    Vec3 edge_c = scale(sub(p.c, p.a), per_area);
    Patch patch = {vec2(fmaf(to_b.x, hit.uv.x, fmaf(to_c.x, hit.uv.y, first.x)),
                        fmaf(to_b.y, hit.uv.x, fmaf(to_c.y, hit.uv.y, first.y))),
                   add_scaled(scale(edge_b, to_c.y), edge_c, -to_b.y),
                   add_scaled(scale(edge_c, to_b.x), edge_b, -to_c.x)};
    return patch;
}

/* A globe is seen from outside and a sky from inside, so one is the other's mirror image. */
DEVICE Patch sphere_patch(Matrix to_own, float radius, Vec2 uv)
{
    Vec3 own = normalize(map_vector(to_own, octahedral_decode(uv)));
    Vec3 east = vec3(own.z, 0.0f, -own.x);
    Patch patch = {
        equirectangular_uv(vec3(own.x, own.y, -own.z)),
        scale(normalize(map_transposed(to_own, east)), 2.0f * PI * radius * length(east)),
        scale(normalize(map_transposed(to_own, cross(own, east))), PI * radius)};
    return patch;
}

DEVICE Patch tube_patch(PrimitiveVectors p, Vec2 uv, bool is_mirrored)
{
    Vec3 out = diamond_decode(uv.x);
    float turn = is_mirrored ? -2.0f * PI : 2.0f * PI;
    Vec3 around = from_local(tube_basis(p.a, p.b, p.c), vec3(-out.y, out.x, 0.0f));
    Patch patch = {vec2(0.5f + quick_divide(atan2f(out.y, out.x), turn), uv.y),
                   scale(around, turn * length(p.c)), sub(p.b, p.a)};
    return patch;
}

DEVICE Patch patch_of_hit(const SceneView *scene, const Surface *surface, Hit hit,
                          uint32_t features)
{
    const Geometry *geometry = geometry_of(scene, hit.instance, features);
    PrimitiveVectors p = primitive_read(geometry->primitives + hit.primitive);
    Patch plane = {hit.uv, p.b, p.c};
    Patch disk = {vec2(fmaf(hit.uv.x, 0.5f, 0.5f), fmaf(hit.uv.y, 0.5f, 0.5f)), scale(p.b, 2.0f),
                  scale(p.c, 2.0f)};
    switch (kind_of(p, features)) {
    case PRIMITIVE_TRIANGLE:
        return triangle_patch(geometry, surface, p, hit);
    case PRIMITIVE_SPHERE:
        return sphere_patch(read_matrix(scene->own_spaces + surface->own_space), p.b.x, hit.uv);
    case PRIMITIVE_TUBE:
        return tube_patch(p, hit.uv, surface->flags & SURFACE_MIRRORED);
    case PRIMITIVE_DISK:
        return disk;
    default:
        return plane;
    }
}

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
    TextureContext spot = {{0.0f, 0.0f}, {0.0f, 0.0f, 0.0f}, {1.0f, 1.0f, 1.0f}};
    if (!(features & FEATURE_TEXTURES) || !(surface->flags & SURFACE_TEXTURED)) {
        return spot;
    }
    const Geometry *geometry = geometry_of(scene, hit.instance, features);
    PrimitiveVectors p = primitive_read(geometry->primitives + hit.primitive);
    spot.uv = patch_of_hit(scene, surface, hit, features).uv;
    if (scene->has_solid_textures) {
        spot.position = map_point(read_matrix(scene->own_spaces + surface->own_space),
                                  primitive_hit_point(p, hit.uv, features).position);
    }
    if (surface->first_color != NONE) {
        spot.color = vertex_color(geometry, surface, kind_of(p, features), hit);
    }
    return spot;
}

DEVICE Vec3 color_at(const SceneView *scene, ColorInput input, const TextureContext *spot,
                     uint32_t features)
{
    if (!(features & FEATURE_TEXTURES) || input.texture == NONE) {
        return input.value;
    }
    return mul(input.value, texture_at(scene->textures, input.texture, *spot));
}

/* From 0 to 1. */
DEVICE float share_at(const SceneView *scene, NumberInput input, const TextureContext *spot,
                      uint32_t features)
{
    ColorInput grey = {broadcast(input.value), input.texture};
    return clampf(color_at(scene, grey, spot, features).x, 0.0f, 1.0f);
}
