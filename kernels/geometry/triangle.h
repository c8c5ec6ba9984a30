/* The watertight triangle test: Woop, Benthin and Wald, "Watertight Ray/Triangle Intersection",
 * 2013. The corners are sheared so that the ray is the z axis, which leaves a 2D test. An
 * intersection's uv are the barycentric weights of the second and third corners. */
#pragma once

#include "kernels/geometry/plane.h"

DEVICE Vec2 shear_corner(const ShearedRay *sheared, Vec3 offset)
{
    return vec2(fmaf(-sheared->slope.x, offset.z, offset.x),
                fmaf(-sheared->slope.y, offset.z, offset.y));
}

/* Triangles that share an edge must get exactly opposite values, or rays slip between them. So both
 * products are rounded alike: no fmaf. */
DEVICE float edge_side(Vec2 a, Vec2 b)
{
    return a.x * b.y - a.y * b.x;
}

/* When the rounded products tie, the true difference is that of their rounding errors, which fmaf
 * gives exactly. The paper turns to doubles here. */
DEVICE float edge_side_in_a_tie(Vec2 a, Vec2 b)
{
    float product = a.x * b.y;
    return fmaf(a.x, b.y, -product) - fmaf(a.y, b.x, -product);
}

/* The corners' weights, all times one factor. The ray is inside if no two differ in sign. */
DEVICE Vec3 triangle_weights(Vec2 a, Vec2 b, Vec2 c)
{
    Vec3 weights = vec3(edge_side(b, c), edge_side(c, a), edge_side(a, b));
    if (min_component(abs3(weights)) == 0.0f) {
        weights.x = weights.x == 0.0f ? edge_side_in_a_tie(b, c) : weights.x;
        weights.y = weights.y == 0.0f ? edge_side_in_a_tie(c, a) : weights.y;
        weights.z = weights.z == 0.0f ? edge_side_in_a_tie(a, b) : weights.z;
    }
    return weights;
}

/* For a ray that the weights put inside. The depth comes from the triangle's plane, not from the
 * weights, whose error grows with the triangle's size: so its sign is right for any ray whose
 * origin is offset by the hit point's error bound. A grazing ray can meet the plane anywhere, so
 * the depth is kept between the corners'. */
DEVICE Intersection triangle_intersection(const ShearedRay *sheared, Vec3 a, Vec3 b, Vec3 c,
                                          Vec3 weights)
{
    Vec3 to_a = sub(a, sheared->origin);
    float total = weights.x + weights.y + weights.z;
    Vec3 normal = cross(sub(b, a), sub(c, a));
    float depth = plane_depth(sheared, to_a, normal);
    if (!(fabsf(total) > 1e-37f && depth * sheared->t_per_z > 0.0f && fabsf(depth) < INFINITY)) {
        return no_intersection();
    }
    Vec3 depths = sub(vec3(a.z, b.z, c.z), broadcast(sheared->origin.z));
    float share = quick_inverse(total);
    depth = clampf(depth, min_component(depths), max_component(depths));
    return plane_intersection(sheared, a, normal, depth,
                              vec2(weights.y * share, weights.z * share));
}

DEVICE Intersection intersect_triangle(const ShearedRay *sheared, Vec3 a, Vec3 b, Vec3 c)
{
    Vec3 weights = triangle_weights(shear_corner(sheared, sub(a, sheared->origin)),
                                    shear_corner(sheared, sub(b, sheared->origin)),
                                    shear_corner(sheared, sub(c, sheared->origin)));
    bool is_outside = minf(-min_component(weights), max_component(weights)) > 0.0f;
    return is_outside ? no_intersection() : triangle_intersection(sheared, a, b, c, weights);
}

DEVICE HitPoint triangle_hit_point(Vec3 a, Vec3 b, Vec3 c, Vec2 uv)
{
    return plane_hit_point(a, sub(b, a), sub(c, a), uv);
}
