/* Points, directions and colours. The compilers fuse nothing, so fmaf is written out. */
#pragma once

#include "kernels/math/scalar.h"

typedef struct {
    float x, y;
} Vec2;

typedef struct {
    float x, y, z;
} Vec3;

DEVICE Vec2 vec2(float x, float y)
{
    Vec2 v = {x, y};
    return v;
}

DEVICE Vec3 vec3(float x, float y, float z)
{
    Vec3 v = {x, y, z};
    return v;
}

DEVICE Vec3 broadcast(float x)
{
    return vec3(x, x, x);
}

DEVICE Vec4 vec4(Vec3 xyz, float w)
{
    Vec4 v = {xyz.x, xyz.y, xyz.z, w};
    return v;
}

DEVICE Vec3 xyz(Vec4 v)
{
    return vec3(v.x, v.y, v.z);
}

DEVICE float component(Vec3 v, uint32_t axis)
{
    return axis == 0 ? v.x : axis == 1 ? v.y : v.z;
}

DEVICE Vec3 add(Vec3 a, Vec3 b)
{
    return vec3(a.x + b.x, a.y + b.y, a.z + b.z);
}

DEVICE Vec3 sub(Vec3 a, Vec3 b)
{
    return vec3(a.x - b.x, a.y - b.y, a.z - b.z);
}

DEVICE Vec3 mul(Vec3 a, Vec3 b)
{
    return vec3(a.x * b.x, a.y * b.y, a.z * b.z);
}

DEVICE Vec3 scale(Vec3 v, float s)
{
    return vec3(v.x * s, v.y * s, v.z * s);
}

DEVICE Vec3 negate(Vec3 v)
{
    return vec3(-v.x, -v.y, -v.z);
}

/* a + s b */
DEVICE Vec3 add_scaled(Vec3 a, Vec3 b, float s)
{
    return vec3(fmaf(b.x, s, a.x), fmaf(b.y, s, a.y), fmaf(b.z, s, a.z));
}

DEVICE Vec2 lerp2(Vec2 a, Vec2 b, float t)
{
    return vec2(lerpf(a.x, b.x, t), lerpf(a.y, b.y, t));
}

DEVICE Vec3 lerp3(Vec3 a, Vec3 b, float t)
{
    return add_scaled(a, sub(b, a), t);
}

DEVICE Vec3 inverse3(Vec3 v)
{
    return vec3(quick_inverse(v.x), quick_inverse(v.y), quick_inverse(v.z));
}

DEVICE Vec3 abs3(Vec3 v)
{
    return vec3(fabsf(v.x), fabsf(v.y), fabsf(v.z));
}

DEVICE Vec3 min3(Vec3 a, Vec3 b)
{
    return vec3(minf(a.x, b.x), minf(a.y, b.y), minf(a.z, b.z));
}

DEVICE Vec3 max3(Vec3 a, Vec3 b)
{
    return vec3(maxf(a.x, b.x), maxf(a.y, b.y), maxf(a.z, b.z));
}

/* Clamps each component to [0, 1]; NaN gives 0. */
DEVICE Vec3 saturate3(Vec3 v)
{
    return min3(max3(v, broadcast(0.0f)), broadcast(1.0f));
}

DEVICE float min_component(Vec3 v)
{
    return minf(minf(v.x, v.y), v.z);
}

DEVICE float max_component(Vec3 v)
{
    return maxf(maxf(v.x, v.y), v.z);
}

DEVICE float average(Vec3 v)
{
    return (v.x + v.y + v.z) * (1.0f / 3.0f);
}

DEVICE float dot(Vec3 a, Vec3 b)
{
    return fmaf(a.x, b.x, fmaf(a.y, b.y, a.z * b.z));
}

/* Accurate even for nearly parallel vectors, such as a sliver's edges. */
DEVICE Vec3 cross(Vec3 a, Vec3 b)
{
    return vec3(difference_of_products(a.y, b.z, a.z, b.y),
                difference_of_products(a.z, b.x, a.x, b.z),
                difference_of_products(a.x, b.y, a.y, b.x));
}

DEVICE float length(Vec3 v)
{
    return quick_sqrt(dot(v, v));
}

DEVICE Vec3 normalize(Vec3 v)
{
    return scale(v, quick_inverse_sqrt(dot(v, v)));
}

/* *_any: for vectors whose squared length may be past the range of floats, such as cross products.
 */
DEVICE Vec3 normalize_any(Vec3 v)
{
    return normalize(scale(v, quick_inverse(max_component(abs3(v)))));
}

DEVICE float length_any(Vec3 v)
{
    return max_component(abs3(v)) > 0.0f ? dot(v, normalize_any(v)) : 0.0f;
}

/* v, or its opposite, whichever is on the side that `side` points to. */
DEVICE Vec3 facing(Vec3 v, Vec3 side)
{
    return dot(v, side) < 0.0f ? negate(v) : v;
}
