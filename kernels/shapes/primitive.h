/* What rays hit. Every kind of primitive is three vectors, stored as a row of x's, a row of y's and
 * a row of z's, so that a test can permute the axes by choosing addresses. Each row ends in the
 * same tag. */
#pragma once

#include "kernels/maths/box.h"

typedef enum {
    PRIMITIVE_TRIANGLE, /* three corners, counter-clockwise from the front */
    PRIMITIVE_SPHERE,   /* the centre; the radius, three times; unused */
    PRIMITIVE_PLANE,    /* a point, and the steps along u and v; never in a grid */
    PRIMITIVE_BOUNDS,   /* an instance's low and high corners; unused; only sorted into cells */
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

DEVICE Primitive primitive_pack(PrimitiveKind kind, uint32_t surface, Vec3 a, Vec3 b, Vec3 c)
{
    float tag = bits_float((uint32_t)kind << TAG_SURFACE_BITS | surface);
    Primitive primitive = {{{a.x, b.x, c.x, tag}, {a.y, b.y, c.y, tag}, {a.z, b.z, c.z, tag}}};
    return primitive;
}

/* Reads it with the axes rotated so that `last_axis` becomes z. */
DEVICE PrimitiveVectors primitive_read_rotated(const Primitive *primitive, uint32_t last_axis)
{
    Vec4 x = read_vec4(primitive->rows + (last_axis == 2 ? 0 : last_axis + 1));
    Vec4 y = read_vec4(primitive->rows + (last_axis == 0 ? 2 : last_axis - 1));
    Vec4 z = read_vec4(primitive->rows + last_axis);
    PrimitiveVectors vectors = {vec3(x.x, y.x, z.x), vec3(x.y, y.y, z.y), vec3(x.z, y.z, z.z),
                                float_bits(z.w)};
    return vectors;
}

DEVICE PrimitiveVectors primitive_read(const Primitive *primitive)
{
    return primitive_read_rotated(primitive, 2);
}

/* Empty for a plane, and for a primitive without area, which no ray can hit. */
DEVICE Box primitive_bounds(PrimitiveVectors p)
{
    switch (tag_kind(p.tag)) {
    case PRIMITIVE_TRIANGLE:
        if (greatest(abs3(cross(sub(p.b, p.a), sub(p.c, p.a)))) == 0.0f) {
            return box_empty();
        }
        return box_between(min3(p.a, min3(p.b, p.c)), max3(p.a, max3(p.b, p.c)));
    case PRIMITIVE_SPHERE:
        if (p.b.x == 0.0f) {
            return box_empty();
        }
        return box_padded(box_between(p.a, p.a), p.b.x + ULP * (p.b.x + greatest(abs3(p.a))));
    case PRIMITIVE_BOUNDS:
        return box_between(p.a, p.b);
    default:
        return box_empty();
    }
}
