/* The plane through `origin + u along_u + v along_v`. Triangles and disks are pieces of one. */
#pragma once

#include "kernels/geometry/ray.h"

/* How far along z the probe meets the plane with this normal through `offset` from its origin. */
DEVICE float plane_depth(const Probe *probe, Vec3 offset, Vec3 normal)
{
    return quick_divide(dot(normal, offset), dot(normal, probe_direction(probe)));
}

DEVICE Crossing plane_cross(const Probe *probe, Vec3 origin, Vec3 along_u, Vec3 along_v)
{
    Vec3 normal = cross(along_u, along_v);
    Vec3 offset = sub(origin, probe->origin);
    float depth = plane_depth(probe, offset, normal);
    if (!(fabsf(depth) < 1e30f)) {
        return no_crossing();
    }
    Vec3 within = sub(scale(probe_direction(probe), depth), offset);
    Vec3 dual = scale(normal, quick_inverse(dot(normal, normal)));
    Vec2 uv = vec2(dot(within, cross(along_v, dual)), dot(within, cross(dual, along_u)));
    return crossing_at(depth * probe->t_per_z, uv);
}

DEVICE bool is_on_disk(Vec2 uv)
{
    return square(uv.x) + square(uv.y) <= 1.0f;
}

/* Rounding moves the point, and plane_depth's numerator, in proportion to the terms that they add.
 * Only the parts along the normal matter, so a vast level floor needs no clearance at all. */
DEVICE Contact plane_contact(Vec3 origin, Vec3 along_u, Vec3 along_v, Vec2 uv)
{
    Vec3 offset = add_scaled(scale(along_u, uv.x), along_v, uv.y);
    Vec3 terms = add_scaled(scale(abs3(along_u), fabsf(uv.x)), abs3(along_v), fabsf(uv.y));
    Contact contact;
    contact.position = add(origin, offset);
    contact.normal = normalize_any(cross(along_u, along_v));
    Vec3 error = add_scaled(scale(abs3(contact.position), 2.0f * ULP), terms, 6.0f * ULP);
    contact.clearance = dot(abs3(contact.normal), error);
    return contact;
}
