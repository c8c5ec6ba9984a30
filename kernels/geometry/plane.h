/* The plane through `origin + u dpdu + v dpdv`. Triangles and disks are pieces of one. */
#pragma once

#include "kernels/geometry/ray.h"

/* How far along z the sheared ray meets the plane with this normal through `offset` from its
 * origin. */
DEVICE float plane_depth(const ShearedRay *sheared, Vec3 offset, Vec3 normal)
{
    return quick_divide(dot(normal, offset), dot(normal, sheared_direction(sheared)));
}

/* The intersection at a depth on the plane with this normal through `point`. As for a hit point,
 * only the errors along the normal matter. */
DEVICE Intersection plane_intersection(const ShearedRay *sheared, Vec3 point, Vec3 normal,
                                       float depth, Vec2 uv)
{
    float terms = dot(abs3(normal), add(abs3(point), abs3(sheared->origin)));
    float t_of_terms =
        quick_divide(terms, dot(normal, sheared_direction(sheared))) * sheared->t_per_z;
    Intersection intersection = {depth * sheared->t_per_z, uv, 4.0f * ULP * t_of_terms};
    return intersection;
}

DEVICE Intersection intersect_plane(const ShearedRay *sheared, Vec3 origin, Vec3 dpdu, Vec3 dpdv)
{
    Vec3 normal = cross(dpdu, dpdv);
    Vec3 offset = sub(origin, sheared->origin);
    float depth = plane_depth(sheared, offset, normal);
    if (!(fabsf(depth) < 1e30f)) {
        return no_intersection();
    }
    Vec3 within = sub(scale(sheared_direction(sheared), depth), offset);
    Vec3 dual = scale(normal, quick_inverse(dot(normal, normal)));
    Vec2 uv = vec2(dot(within, cross(dpdv, dual)), dot(within, cross(dual, dpdu)));
    return plane_intersection(sheared, origin, normal, depth, uv);
}

DEVICE bool is_on_disk(Vec2 uv)
{
    return square(uv.x) + square(uv.y) <= 1.0f;
}

/* Rounding moves the point, and plane_depth's numerator, in proportion to the terms that they add.
 * Only the parts along the normal matter, so a vast level floor has an error bound of 0. */
DEVICE HitPoint plane_hit_point(Vec3 origin, Vec3 dpdu, Vec3 dpdv, Vec2 uv)
{
    Vec3 offset = add_scaled(scale(dpdu, uv.x), dpdv, uv.y);
    Vec3 terms = add_scaled(scale(abs3(dpdu), fabsf(uv.x)), abs3(dpdv), fabsf(uv.y));
    HitPoint point;
    point.position = add(origin, offset);
    point.normal = normalize_any(cross(dpdu, dpdv));
    Vec3 error = add_scaled(scale(abs3(point.position), 2.0f * ULP), terms, 6.0f * ULP);
    point.error_bound = dot(abs3(point.normal), error);
    return point;
}
