/* What rays hit. Every kind of primitive is three vectors, stored as a row of x's, a row of y's and
 * a row of z's, so that a test can permute the axes by choosing addresses. Each row ends in the
 * same tag. */
#pragma once

#include "kernels/math/box.h"

typedef enum {
    PRIMITIVE_TRIANGLE, /* three corners, counter-clockwise from the front */
    PRIMITIVE_SPHERE,   /* the centre; the radius, three times; unused */
    PRIMITIVE_DISK,     /* the centre, and the radii along u and v */
    PRIMITIVE_TUBE,     /* the ends of the axis, and a radius perpendicular to it */
    PRIMITIVE_PLANE,    /* a point, and the steps along u and v; never in a grid */
} PrimitiveKind;

typedef struct {
    Vec4 rows[3];
} Primitive;

/* A primitive in registers. */
typedef struct {
    Vec3 a, b, c;
    uint32_t tag;
} PrimitiveVectors;

/* A tag is a kind, above the number of the primitive's surface within its geometry. */
enum { TAG_SURFACE_BITS = 29 };

DEVICE PrimitiveKind tag_kind(uint32_t tag)
{
    return (PrimitiveKind)(tag >> TAG_SURFACE_BITS);
}

DEVICE uint32_t tag_surface(uint32_t tag)
{
    return tag & ((1u << TAG_SURFACE_BITS) - 1u);
}

DEVICE uint32_t primitive_tag(const Primitive *primitive)
{
    return float_bits(primitive->rows[0].w);
}

DEVICE Primitive primitive_pack(PrimitiveKind kind, uint32_t surface, Vec3 a, Vec3 b, Vec3 c)
{
    float tag = bits_float((uint32_t)kind << TAG_SURFACE_BITS | surface);
    Primitive primitive = {{{a.x, b.x, c.x, tag}, {a.y, b.y, c.y, tag}, {a.z, b.z, c.z, tag}}};
    return primitive;
}

/* Reads it with the axes rotated so that `last_axis` becomes z. */
DEVICE Primitive read_rows(const Primitive *primitive, uint32_t last_axis)
{
    Primitive rotated = {{read_vec4(primitive->rows + (last_axis == 2 ? 0 : last_axis + 1)),
                          read_vec4(primitive->rows + (last_axis == 0 ? 2 : last_axis - 1)),
                          read_vec4(primitive->rows + last_axis)}};
    return rotated;
}

DEVICE PrimitiveVectors primitive_vectors(Primitive primitive)
{
    Vec4 x = primitive.rows[0];
    Vec4 y = primitive.rows[1];
    Vec4 z = primitive.rows[2];
    PrimitiveVectors vectors = {vec3(x.x, y.x, z.x), vec3(x.y, y.y, z.y), vec3(x.z, y.z, z.z),
                                float_bits(z.w)};
    return vectors;
}

DEVICE PrimitiveVectors primitive_read_rotated(const Primitive *primitive, uint32_t last_axis)
{
    return primitive_vectors(read_rows(primitive, last_axis));
}

DEVICE PrimitiveVectors primitive_read(const Primitive *primitive)
{
    return primitive_read_rotated(primitive, 2);
}

/* The box around two centres, with this reach along each axis. */
DEVICE Box round_bounds(Vec3 one, Vec3 other, Vec3 reach)
{
    if (max_component(reach) == 0.0f) {
        return box_empty();
    }
    Vec3 safe = add_scaled(reach, add(reach, max3(abs3(one), abs3(other))), 4.0f * ULP);
    return box_between(sub(min3(one, other), safe), add(max3(one, other), safe));
}

DEVICE Vec3 ellipse_reach(Vec3 u, Vec3 v)
{
    return vec3(length(vec3(u.x, v.x, 0.0f)), length(vec3(u.y, v.y, 0.0f)),
                length(vec3(u.z, v.z, 0.0f)));
}

/* Empty for a plane, and for a primitive without area, which no ray can hit. */
DEVICE Box primitive_bounds(PrimitiveVectors p)
{
    switch (tag_kind(p.tag)) {
    case PRIMITIVE_TRIANGLE:
        if (max_component(abs3(cross(sub(p.b, p.a), sub(p.c, p.a)))) == 0.0f) {
            return box_empty();
        }
        return box_between(min3(p.a, min3(p.b, p.c)), max3(p.a, max3(p.b, p.c)));
    case PRIMITIVE_SPHERE:
        return round_bounds(p.a, p.a, p.b);
    case PRIMITIVE_DISK:
        return round_bounds(p.a, p.a, ellipse_reach(p.b, p.c));
    case PRIMITIVE_TUBE:
        if (length(sub(p.b, p.a)) == 0.0f) {
            return box_empty();
        }
        return round_bounds(p.a, p.b, ellipse_reach(p.c, cross(normalize(sub(p.b, p.a)), p.c)));
    default:
        return box_empty();
    }
}
