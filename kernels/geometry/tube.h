/* A cylinder without its caps, between two points. `spoke` is a radius, perpendicular to the axis.
 * An intersection's u is a code for the direction from the axis, and its v runs from 0 to 1 along
 * it. */
#pragma once

#include "kernels/geometry/sphere.h"
#include "kernels/math/basis.h"

/* x is along the spoke, and z along the axis. */
DEVICE Basis tube_basis(Vec3 from, Vec3 to, Vec3 spoke)
{
    Basis basis;
    basis.z = normalize(sub(to, from));
    basis.y = normalize(cross(basis.z, spoke));
    basis.x = cross(basis.y, basis.z);
    return basis;
}

/* The diamond angle, from -2 to 2: a pseudo-angle that needs no arc tangent. */
DEVICE float diamond_encode(Vec2 v)
{
    return copysignf(1.0f - quick_divide(v.x, fabsf(v.x) + fabsf(v.y)), v.y);
}

DEVICE Vec3 diamond_decode(float code)
{
    float x = 1.0f - fabsf(code);
    return normalize(vec3(x, copysignf(1.0f - fabsf(x), code), 0.0f));
}

DEVICE Intersection tube_root(float t, float after, Vec3 across, float height)
{
    bool is_on_tube = t > after && height >= 0.0f && height <= 1.0f;
    return is_on_tube ? intersection_at(t, vec2(diamond_encode(vec2(across.x, across.y)), height))
                      : no_intersection();
}

/* As for a sphere, but seen along the axis. Gives the first intersection that is past `after`. */
DEVICE Intersection intersect_tube(const ShearedRay *sheared, Vec3 from, Vec3 to, Vec3 spoke,
                                   float after)
{
    Basis basis = tube_basis(from, to, spoke);
    Vec3 start = to_local(basis, sub(sheared->origin, from));
    Vec3 direction = to_local(basis, sheared_direction(sheared));
    Roots roots = sphere_roots(vec3(start.x, start.y, 0.0f), vec3(direction.x, direction.y, 0.0f),
                               length(spoke));
    if (!roots.exist) {
        return no_intersection();
    }
    float inv_length = quick_inverse(length(sub(to, from)));
    Intersection near = tube_root(roots.near_depth * sheared->t_per_z, after, roots.near_point,
                                  fmaf(direction.z, roots.near_depth, start.z) * inv_length);
    Intersection far = tube_root(roots.far_depth * sheared->t_per_z, after, roots.far_point,
                                 fmaf(direction.z, roots.far_depth, start.z) * inv_length);
    if (!(near.t > 0.0f || far.t > 0.0f)) {
        return no_intersection();
    }
    return root_intersection(sheared, &roots, near.t > 0.0f, near.t > 0.0f ? near.uv : far.uv);
}

/* A slanting axis is itself rounded, which matters more the farther along it the point is. */
DEVICE HitPoint tube_hit_point(Vec3 from, Vec3 to, Vec3 spoke, Vec2 uv)
{
    float radius = length(spoke);
    Vec3 along = scale(sub(to, from), uv.y);
    HitPoint point;
    point.normal = from_local(tube_basis(from, to, spoke), diamond_decode(uv.x));
    point.position = add(from, add_scaled(along, point.normal, radius));
    float rounding = dot(abs3(point.normal), abs3(point.position));
    point.error_bound = ULP * (16.0f * radius + 6.0f * length(along) + 2.0f * rounding);
    return point;
}
