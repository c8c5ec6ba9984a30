/* Portals: rectangles that cover the openings through which a room sees the sky. They only steer
 * samples, so one that is misplaced costs noise and never light. */
#pragma once

#include "kernels/light/records.h"

/* The direction toward a point that is uniform over the portal. */
DEVICE Vec3 portal_sample(const Portal *portal, Vec3 from, Vec2 u)
{
    Vec4 center = read_vec4((const Vec4 *)&portal->center);
    Vec4 across = read_vec4((const Vec4 *)&portal->across);
    Vec4 along = read_vec4((const Vec4 *)&portal->along);
    Vec3 offset = sub(xyz(center), from);
    offset = add_scaled(offset, xyz(across), fmaf(u.x, 2.0f, -1.0f) * across.w);
    offset = add_scaled(offset, xyz(along), fmaf(u.y, 2.0f, -1.0f) * along.w);
    return normalize(offset);
}

/* Per solid angle. A portal that `has_sampled` the direction holds it, wherever rounding has put
 * it. */
DEVICE float portal_pdf(const Portal *portal, Vec3 from, Vec3 direction, bool has_sampled)
{
    Vec4 center = read_vec4((const Vec4 *)&portal->center);
    Vec4 across = read_vec4((const Vec4 *)&portal->across);
    Vec4 along = read_vec4((const Vec4 *)&portal->along);
    Vec3 normal = cross(xyz(across), xyz(along));
    Vec3 offset = sub(from, xyz(center));
    float secant = quick_inverse(dot(direction, normal));
    float distance = -dot(offset, normal) * secant;
    Vec3 point = add_scaled(offset, direction, distance);
    bool is_within = distance > 0.0f && fabsf(dot(point, xyz(across))) <= across.w &&
                     fabsf(dot(point, xyz(along))) <= along.w;
    float pdf = square(distance) * center.w * fabsf(secant);
    return (is_within || has_sampled) && pdf < 1e30f ? pdf : 0.0f;
}
