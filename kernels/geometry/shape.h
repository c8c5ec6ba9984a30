/* Chooses among the kinds of primitive. */
#pragma once

#include "kernels/features.h"
#include "kernels/geometry/primitive.h"
#include "kernels/geometry/triangle.h"
#include "kernels/geometry/tube.h"

DEVICE PrimitiveKind kind_of(PrimitiveVectors p, uint32_t features)
{
    return features & FEATURE_CURVED ? tag_kind(p.tag) : PRIMITIVE_TRIANGLE;
}

DEVICE bool has_two_crossings(PrimitiveVectors p, uint32_t features)
{
    return kind_of(p, features) == PRIMITIVE_SPHERE || kind_of(p, features) == PRIMITIVE_TUBE;
}

/* The order of its vectors gives its front, so a mirror reverses that. */
DEVICE bool is_flat(PrimitiveVectors p, uint32_t features)
{
    return !has_two_crossings(p, features);
}

/* For a primitive that was read with the probe's axes. One with two crossings gives the first that
 * is past `after`. */
DEVICE Crossing primitive_cross(const Probe *probe, PrimitiveVectors p, float after,
                                uint32_t features)
{
    PrimitiveKind kind = kind_of(p, features);
    if (kind == PRIMITIVE_TRIANGLE) {
        return triangle_cross(probe, p.a, p.b, p.c);
    }
    if (kind == PRIMITIVE_SPHERE) {
        return sphere_cross(probe, p.a, p.b.x, after);
    }
    if (kind == PRIMITIVE_TUBE) {
        return tube_cross(probe, p.a, p.b, p.c, after);
    }
    Crossing crossing = plane_cross(probe, p.a, p.b, p.c);
    return kind == PRIMITIVE_PLANE || is_on_disk(crossing.uv) ? crossing : no_crossing();
}

DEVICE Contact primitive_contact(PrimitiveVectors p, Vec2 uv, uint32_t features)
{
    switch (kind_of(p, features)) {
    case PRIMITIVE_TRIANGLE:
        return triangle_contact(p.a, p.b, p.c, uv);
    case PRIMITIVE_SPHERE:
        return sphere_contact(p.a, p.b.x, uv);
    case PRIMITIVE_TUBE:
        return tube_contact(p.a, p.b, p.c, uv);
    default:
        return plane_contact(p.a, p.b, p.c, uv);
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
