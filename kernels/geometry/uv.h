/* The texture coordinates of a hit, and the partial derivatives of its position by them. */
#pragma once

#include "kernels/geometry/shape.h"
#include "kernels/math/spherical.h"
#include "kernels/scene.h"

/* In the geometry's space. Only bump and normal mapping need them. */
typedef struct {
    Vec3 dpdu;
    Vec3 dpdv;
} Tangents;

/* The triangle's three coordinates in the first set, which those in each other set follow. */
DEVICE const Vec2 *corner_uvs(const Geometry *geometry, const Surface *surface, Hit hit)
{
    uint32_t triangle = hit.primitive - surface->first_primitive;
    return geometry->uvs + surface->first_uv + 3 * uv_set_count(surface) * triangle;
}

/* The first set stands in for one that the surface lacks. */
DEVICE Vec2 triangle_uv(const Geometry *geometry, const Surface *surface, PrimitiveVectors p,
                        Hit hit, uint32_t set, Tangents *tangents)
{
    uint32_t triangle = hit.primitive - surface->first_primitive;
    bool is_second = (surface->flags & SURFACE_QUADS) && triangle % 2 == 1;
    Vec2 first = vec2(0.0f, 0.0f);
    Vec2 to_b = vec2(1.0f, is_second ? 1.0f : 0.0f);
    Vec2 to_c = vec2(is_second ? 0.0f : 1.0f, 1.0f);
    if (surface->first_uv != NONE) {
        const Vec2 *corners =
            corner_uvs(geometry, surface, hit) + 3 * (set < uv_set_count(surface) ? set : 0);
        first = corners[0];
        to_b = vec2(corners[1].x - first.x, corners[1].y - first.y);
        to_c = vec2(corners[2].x - first.x, corners[2].y - first.y);
    }
    float inv_area = quick_inverse(difference_of_products(to_b.x, to_c.y, to_b.y, to_c.x));
    Vec3 edge_b = scale(sub(p.b, p.a), inv_area);
    Vec3 edge_c = scale(sub(p.c, p.a), inv_area);
    tangents->dpdu = add_scaled(scale(edge_b, to_c.y), edge_c, -to_b.y);
    tangents->dpdv = add_scaled(scale(edge_c, to_b.x), edge_b, -to_c.x);
    return vec2(fmaf(to_b.x, hit.uv.x, fmaf(to_c.x, hit.uv.y, first.x)),
                fmaf(to_b.y, hit.uv.x, fmaf(to_c.y, hit.uv.y, first.y)));
}

/* Equirectangular. A sphere is seen from outside and an environment map from inside, so their
 * mappings are mirror images. */
DEVICE Vec2 sphere_uv(Matrix to_shape, float radius, Vec2 uv, Tangents *tangents)
{
    Vec3 local = normalize(map_vector(to_shape, octahedral_decode(uv)));
    Vec3 east = vec3(local.z, 0.0f, -local.x);
    Vec2 mapped = equirectangular_uv(vec3(local.x, local.y, -local.z));
    tangents->dpdu =
        scale(normalize(map_transposed(to_shape, east)), 2.0f * PI * radius * length(east));
    tangents->dpdv = scale(normalize(map_transposed(to_shape, cross(local, east))), PI * radius);
    return mapped;
}

DEVICE Vec2 tube_uv(PrimitiveVectors p, Vec2 uv, bool is_mirrored, Tangents *tangents)
{
    Vec3 out = diamond_decode(uv.x);
    float turn = is_mirrored ? -2.0f * PI : 2.0f * PI;
    Vec3 around = from_local(tube_basis(p.a, p.b, p.c), vec3(-out.y, out.x, 0.0f));
    tangents->dpdu = scale(around, turn * length(p.c));
    tangents->dpdv = sub(p.b, p.a);
    return vec2(0.5f + quick_divide(atan2f(out.y, out.x), turn), uv.y);
}

DEVICE Vec2 hit_uv_and_tangents(const SceneView *scene, const Surface *surface, Hit hit,
                                uint32_t set, Tangents *tangents, uint32_t features)
{
    const Geometry *geometry = geometry_of(scene, hit.instance, features);
    PrimitiveVectors p = primitive_read(geometry->primitives + hit.primitive);
    switch (kind_of(p, features)) {
    case PRIMITIVE_TRIANGLE:
        return triangle_uv(geometry, surface, p, hit, set, tangents);
    case PRIMITIVE_SPHERE:
        return sphere_uv(read_matrix(scene->shape_spaces + surface->shape_space), p.b.x, hit.uv,
                         tangents);
    case PRIMITIVE_TUBE:
        return tube_uv(p, hit.uv, surface->flags & SURFACE_MIRRORED, tangents);
    case PRIMITIVE_DISK:
        tangents->dpdu = scale(p.b, 2.0f);
        tangents->dpdv = scale(p.c, 2.0f);
        return vec2(fmaf(hit.uv.x, 0.5f, 0.5f), fmaf(hit.uv.y, 0.5f, 0.5f));
    default:
        tangents->dpdu = p.b;
        tangents->dpdv = p.c;
        return hit.uv;
    }
}

DEVICE Vec2 hit_uv(const SceneView *scene, const Surface *surface, Hit hit, uint32_t features)
{
    Tangents unused;
    return hit_uv_and_tangents(scene, surface, hit, 0, &unused, features);
}
