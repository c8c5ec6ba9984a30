/* Intersection, hit point and area for any kind of primitive. */
#pragma once

#include "kernels/features.h"
#include "kernels/geometry/primitive.h"
#include "kernels/geometry/triangle.h"
#include "kernels/geometry/tube.h"

DEVICE PrimitiveKind kind_of(PrimitiveVectors p, uint32_t features)
{
    return features & FEATURE_CURVED ? tag_kind(p.tag) : PRIMITIVE_TRIANGLE;
}

DEVICE bool is_quadric(PrimitiveVectors p, uint32_t features)
{
    return kind_of(p, features) == PRIMITIVE_SPHERE || kind_of(p, features) == PRIMITIVE_TUBE;
}

/* A flat primitive's front follows from its winding order, which a mirroring transform reverses. */
DEVICE bool is_flat(PrimitiveVectors p, uint32_t features)
{
    return !is_quadric(p, features);
}

/* The primitive must have been read with the sheared ray's axes. A quadric, which has two
 * intersections, gives the first that is past `after`. */
DEVICE Intersection intersect_primitive(const ShearedRay *sheared, PrimitiveVectors p, float after,
                                        uint32_t features)
{
    PrimitiveKind kind = kind_of(p, features);
    if (kind == PRIMITIVE_TRIANGLE) {
        return intersect_triangle(sheared, p.a, p.b, p.c);
    }
    if (kind == PRIMITIVE_SPHERE) {
        return intersect_sphere(sheared, p.a, p.b.x, after);
    }
    if (kind == PRIMITIVE_TUBE) {
        return intersect_tube(sheared, p.a, p.b, p.c, after);
    }
    Intersection intersection = intersect_plane(sheared, p.a, p.b, p.c);
    return kind == PRIMITIVE_PLANE || is_on_disk(intersection.uv) ? intersection
                                                                  : no_intersection();
}

DEVICE HitPoint primitive_hit_point(PrimitiveVectors p, Vec2 uv, uint32_t features)
{
    switch (kind_of(p, features)) {
    case PRIMITIVE_TRIANGLE:
        return triangle_hit_point(p.a, p.b, p.c, uv);
    case PRIMITIVE_SPHERE:
        return sphere_hit_point(p.a, p.b.x, uv);
    case PRIMITIVE_TUBE:
        return tube_hit_point(p.a, p.b, p.c, uv);
    default:
        return plane_hit_point(p.a, p.b, p.c, uv);
    }
}

DEVICE float primitive_area(PrimitiveVectors p, uint32_t features)
{
    switch (kind_of(p, features)) {
    case PRIMITIVE_TRIANGLE:
        return 0.5f * length_any(cross(sub(p.b, p.a), sub(p.c, p.a)));
    case PRIMITIVE_SPHERE:
        return 4.0f * PI * square(p.b.x);
    case PRIMITIVE_DISK:
        return PI * length_any(cross(p.b, p.c));
    case PRIMITIVE_TUBE:
        return 2.0f * PI * length(p.c) * length(sub(p.b, p.a));
    default:
        return INFINITY;
    }
}
