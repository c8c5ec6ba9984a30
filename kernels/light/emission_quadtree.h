/* Sampling that follows an emitter's texture. A primitive is laid over the unit square, and a
 * quadtree says how its power is spread there. So the texture may be of any kind, under any
 * mapping. Sampling is by hierarchical warping, which keeps the points stratified. Clarberg et al.,
 * "Wavelet Importance Sampling", 2005. */
#pragma once

#include "kernels/geometry/shape.h"
#include "kernels/light/records.h"
#include "kernels/math/octahedral.h"
#include "kernels/sampling/distributions.h"

/* The uv of the hit at a point of the square. */
DEVICE Vec2 square_to_hit(PrimitiveKind kind, Vec2 point)
{
    switch (kind) {
    case PRIMITIVE_TRIANGLE:
        return sample_triangle(point);
    case PRIMITIVE_TUBE:
        return vec2(fmaf(point.x, 4.0f, -2.0f), point.y);
    default:
        return vec2(fmaf(point.x, 2.0f, -1.0f), fmaf(point.y, 2.0f, -1.0f));
    }
}

DEVICE Vec2 hit_to_square(PrimitiveKind kind, Vec2 uv)
{
    switch (kind) {
    case PRIMITIVE_TRIANGLE:
        return vec2(uv.x + minf(uv.x, uv.y), uv.y + minf(uv.x, uv.y));
    case PRIMITIVE_TUBE:
        return vec2(fmaf(uv.x, 0.25f, 0.5f), uv.y);
    default:
        return vec2(fmaf(uv.x, 0.5f, 0.5f), fmaf(uv.y, 0.5f, 0.5f));
    }
}

/* The share of the primitive's area for each unit of the square's, at a hit. A disk leaves the
 * square's corners empty. */
DEVICE float square_jacobian(PrimitiveKind kind, Vec2 uv)
{
    if (kind == PRIMITIVE_TRIANGLE) {
        return 1.0f;
    }
    if (kind == PRIMITIVE_DISK) {
        return is_on_disk(uv) ? 4.0f * INV_PI : 0.0f;
    }
    Vec3 normal = kind == PRIMITIVE_SPHERE ? octahedral_decode(uv) : diamond_decode(uv.x);
    float norm = fabsf(normal.x) + fabsf(normal.y) + fabsf(normal.z);
    return square(norm) * (kind == PRIMITIVE_SPHERE ? norm : 2.0f) * INV_PI;
}

/* A density over the square, as a multiple of the uniform one over the primitive. */
DEVICE float relative_density(PrimitiveKind kind, Vec2 uv, float square_density)
{
    float jacobian = square_jacobian(kind, uv);
    return jacobian > 0.0f ? quick_divide(square_density, jacobian) : 0.0f;
}

typedef struct {
    Vec2 uv;       /* a hit's */
    float density; /* as a multiple of the uniform one; 0 if the point is off the primitive */
} EmitterPoint;

DEVICE EmitterPoint quadtree_sample(const QuadtreeNode *nodes, uint32_t node, PrimitiveKind kind,
                                    Vec2 u)
{
    Vec2 corner = vec2(0.0f, 0.0f);
    float size = 1.0f;
    float density = 1.0f;
    while (node != NONE) {
        Vec4 shares = read_vec4((const Vec4 *)nodes[node].shares);
        bool is_left = choose(&u.x, shares.x + shares.z);
        float lower = is_left ? shares.x : shares.y;
        float upper = is_left ? shares.z : shares.w;
        bool is_lower = choose(&u.y, quick_divide(lower, lower + upper));
        density *= 4.0f * (is_lower ? lower : upper);
        size *= 0.5f;
        corner = vec2(corner.x + (is_left ? 0.0f : size), corner.y + (is_lower ? 0.0f : size));
        node = read_word(nodes[node].children + (is_left ? 0 : 1) + (is_lower ? 0 : 2));
    }
    Vec2 uv = square_to_hit(kind, vec2(fmaf(u.x, size, corner.x), fmaf(u.y, size, corner.y)));
    EmitterPoint point = {uv, relative_density(kind, uv, density)};
    return point;
}

/* The density that quadtree_sample gives with this uv. */
DEVICE float quadtree_density(const QuadtreeNode *nodes, uint32_t node, PrimitiveKind kind, Vec2 uv)
{
    Vec2 point = hit_to_square(kind, uv);
    float density = 1.0f;
    while (node != NONE) {
        uint32_t column = point.x < 0.5f ? 0 : 1;
        uint32_t row = point.y < 0.5f ? 0 : 1;
        point = vec2(fmaf(point.x, 2.0f, -(float)column), fmaf(point.y, 2.0f, -(float)row));
        density *= 4.0f * nodes[node].shares[column + 2 * row];
        node = read_word(nodes[node].children + column + 2 * row);
    }
    return relative_density(kind, uv, density);
}
