/* Spheres. An intersection's uv is the octahedral code of the direction from the centre. */
#pragma once

#include "kernels/geometry/ray.h"
#include "kernels/math/octahedral.h"

/* Where `start + depth direction` is at the radius from the origin. */
typedef struct {
    bool exist;
    float near_depth; /* the one nearer to 0 */
    float far_depth;
    Vec3 near_point;
    Vec3 far_point;
    bool starts_inside;
    float depth_error; /* that comes of rounding the radius, which grows as the ray grazes */
} Roots;

/* The discriminant comes from the ray's closest approach, and the near root from the far one, so
 * neither cancels. Haines et al., "Precision Improvements for Ray/Sphere Intersection", 2019. */
DEVICE Roots sphere_roots(Vec3 start, Vec3 direction, float radius)
{
    float inv_length_squared = quick_inverse(dot(direction, direction));
    float middle = -dot(start, direction) * inv_length_squared;
    Vec3 closest = add_scaled(start, direction, middle);
    float room = fmaf(radius, radius, -dot(closest, closest));
    float half_chord = copysignf(safe_sqrt(room * inv_length_squared), middle);
    float outside = fmaf(-radius, radius, dot(start, start));
    Roots roots = {room > 0.0f,
                   quick_divide(outside * inv_length_squared, middle + half_chord),
                   middle + half_chord,
                   add_scaled(closest, direction, -half_chord),
                   add_scaled(closest, direction, half_chord),
                   outside < 0.0f,
                   fabsf(quick_divide(4.0f * ULP * radius, half_chord)) * radius *
                       inv_length_squared};
    return roots;
}

DEVICE Intersection root_intersection(const ShearedRay *sheared, const Roots *roots, bool is_near,
                                      Vec2 uv)
{
    float error = minf(roots->depth_error, fabsf(roots->far_depth)) * fabsf(sheared->t_per_z);
    Intersection intersection = {(is_near ? roots->near_depth : roots->far_depth) *
                                     sheared->t_per_z,
                                 uv, is_near && !roots->starts_inside ? -error : error};
    return intersection;
}

/* Gives the first intersection that is past `after`. */
DEVICE Intersection intersect_sphere(const ShearedRay *sheared, Vec3 center, float radius,
                                     float after)
{
    Roots roots = sphere_roots(sub(sheared->origin, center), sheared_direction(sheared), radius);
    bool takes_near = roots.near_depth * sheared->t_per_z > after;
    float t = (takes_near ? roots.near_depth : roots.far_depth) * sheared->t_per_z;
    if (!(roots.exist && t > after)) {
        return no_intersection();
    }
    Vec3 point = takes_near ? roots.near_point : roots.far_point;
    return root_intersection(sheared, &roots, takes_near,
                             octahedral_encode(unrotate_axes(point, sheared->last_axis)));
}

DEVICE HitPoint sphere_hit_point(Vec3 center, float radius, Vec2 uv)
{
    HitPoint point;
    point.normal = octahedral_decode(uv);
    point.position = add_scaled(center, point.normal, radius);
    float rounding = dot(abs3(point.normal), abs3(point.position));
    point.error_bound = ULP * fmaf(8.0f, radius, 2.0f * rounding);
    return point;
}
