/* An instance's casing: a box around it, turned as it is turned. It is stored like a primitive, so
 * that a grid can list it. The three vectors are square to its faces, and 1 over its half sides in
 * length; the rows end in its centre. */
#pragma once

#include "kernels/geometry/primitive.h"
#include "kernels/geometry/ray.h"

DEVICE Primitive casing_pack(Vec3 center, Vec3 a, Vec3 b, Vec3 c)
{
    Primitive casing = {
        {{a.x, b.x, c.x, center.x}, {a.y, b.y, c.y, center.y}, {a.z, b.z, c.z, center.z}}};
    return casing;
}

/* The t at which a probe enters a casing that was read with its axes, or just above 0 if it starts
 * inside. Below 0 if it misses. */
DEVICE float casing_entry(const Probe *probe, Primitive casing)
{
    PrimitiveVectors faces = primitive_vectors(casing);
    Vec3 center = vec3(casing.rows[0].w, casing.rows[1].w, casing.rows[2].w);
    Vec3 offset = sub(center, probe->origin);
    Vec3 direction = probe_direction(probe);
    Vec3 middle = vec3(dot(faces.a, offset), dot(faces.b, offset), dot(faces.c, offset));
    Vec3 speed = vec3(dot(faces.a, direction), dot(faces.b, direction), dot(faces.c, direction));
    Vec3 pace = scale(inverse3(speed), probe->t_per_z);
    Vec3 one = mul(sub(middle, splat(1.0f)), pace);
    Vec3 other = mul(add(middle, splat(1.0f)), pace);
    float entry = maxf(greatest(min3(one, other)), 1e-37f);
    return entry <= least(max3(one, other)) ? entry : -1.0f;
}
