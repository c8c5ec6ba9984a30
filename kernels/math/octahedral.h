/* Directions as two numbers: the sphere is pressed onto an octahedron, whose lower half is folded
 * out to fill a square. Cigolle et al., "A Survey of Efficient Representations for Independent Unit
 * Vectors", 2014. */
#pragma once

#include "kernels/math/vector.h"

DEVICE Vec2 octahedral_fold(Vec2 p)
{
    return vec2(copysignf(1.0f - fabsf(p.y), p.x), copysignf(1.0f - fabsf(p.x), p.y));
}

/* Into [-1, 1]^2, from a vector of any length but zero. */
DEVICE Vec2 octahedral_encode(Vec3 v)
{
    float inverse = quick_inverse(fabsf(v.x) + fabsf(v.y) + fabsf(v.z));
    Vec2 p = vec2(v.x * inverse, v.y * inverse);
    return v.z < 0.0f ? octahedral_fold(p) : p;
}

DEVICE Vec3 octahedral_decode(Vec2 p)
{
    float z = 1.0f - fabsf(p.x) - fabsf(p.y);
    Vec2 q = z < 0.0f ? octahedral_fold(p) : p;
    return normalize(vec3(q.x, q.y, z));
}

/* Sixteen bits a coordinate, with the axes exact. The zero vector, and only it, packs to 0. */
DEVICE uint32_t pack_direction(Vec3 v)
{
    if (!(max_component(abs3(v)) > 0.0f)) {
        return 0;
    }
    Vec2 p = octahedral_encode(v);
    return (uint32_t)fmaf(p.x, 32767.0f, 32768.5f) | (uint32_t)fmaf(p.y, 32767.0f, 32768.5f) << 16;
}

/* A direction whose lowest bit says that the bitangent is opposite to cross(normal, tangent). */
DEVICE uint32_t pack_tangent(Vec3 v, bool is_left_handed)
{
    uint32_t bits = pack_direction(v);
    return bits == 0 ? 0 : (bits & ~1u) | (is_left_handed ? 1u : 0u);
}

DEVICE float tangent_handedness(uint32_t bits)
{
    return bits & 1u ? -1.0f : 1.0f;
}

DEVICE Vec3 unpack_direction(uint32_t bits)
{
    if (bits == 0) {
        return broadcast(0.0f);
    }
    float x = (float)(bits & 0xFFFFu) - 32768.0f;
    float y = (float)(bits >> 16) - 32768.0f;
    return octahedral_decode(vec2(x * (1.0f / 32767.0f), y * (1.0f / 32767.0f)));
}
