/* Spheres. A crossing's uv is the octahedral code of the direction from the centre. */
#pragma once

#include "kernels/maths/octahedral.h"
#include "kernels/shapes/ray.h"

/* The discriminant comes from the ray's closest approach, and the root nearer to 0 from the other,
 * so neither cancels. Haines et al., "Precision Improvements for Ray/Sphere Intersection", 2019. */
DEVICE Crossing sphere_cross(const Probe *probe, Vec3 center, float radius)
{
    Vec3 direction = probe_direction(probe);
    Vec3 start = sub(probe->origin, center);
    float per_length_squared = quick_inverse(dot(direction, direction));
    float middle = -dot(start, direction) * per_length_squared;
    Vec3 closest = add_scaled(start, direction, middle);
    float room = fmaf(radius, radius, -dot(closest, closest));
    if (!(room > 0.0f)) {
        return no_crossing();
    }
    float half_chord = copysignf(quick_sqrt(room * per_length_squared), middle);
    float far_depth = middle + half_chord;
    float outside = fmaf(-radius, radius, dot(start, start));
    float near_depth = quick_divide(outside * per_length_squared, far_depth);
    bool takes_near = near_depth * probe->t_per_z > 0.0f;
    Vec3 point = add_scaled(closest, direction, takes_near ? -half_chord : half_chord);
    return crossing_at((takes_near ? near_depth : far_depth) * probe->t_per_z,
                       octahedral_encode(unrotate_axes(point, probe->last_axis)));
}

DEVICE Contact sphere_contact(Vec3 center, float radius, Vec2 uv)
{
    Contact contact;
    contact.normal = octahedral_decode(uv);
    contact.position = add_scaled(center, contact.normal, radius);
    float rounding = dot(abs3(contact.normal), abs3(contact.position));
    contact.clearance = ULP * fmaf(8.0f, radius, 2.0f * rounding);
    return contact;
}
