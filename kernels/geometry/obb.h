/* An instance's oriented bounding box (OBB). It is stored like a primitive, so
 * that a grid can list it. The three vectors are normal to its faces, and 1 over its half sides in
 * length; the rows end in its centre. */
#pragma once

#include "kernels/geometry/primitive.h"
#include "kernels/geometry/ray.h"

DEVICE Primitive obb_pack(Vec3 center, Vec3 a, Vec3 b, Vec3 c)
{
    Primitive obb = {
        {{a.x, b.x, c.x, center.x}, {a.y, b.y, c.y, center.y}, {a.z, b.z, c.z, center.z}}};
    return obb;
}

/* The slab test. Gives the t at which a sheared ray enters an OBB that was read with its axes, or
 * just above 0 if it starts inside. Below 0 if it misses. */
DEVICE float intersect_obb(const ShearedRay *sheared, Primitive obb)
{
    PrimitiveVectors faces = primitive_vectors(obb);
    Vec3 center = vec3(obb.rows[0].w, obb.rows[1].w, obb.rows[2].w);
    Vec3 offset = sub(center, sheared->origin);
    Vec3 direction = sheared_direction(sheared);
    Vec3 middle = vec3(dot(faces.a, offset), dot(faces.b, offset), dot(faces.c, offset));
    Vec3 speed = vec3(dot(faces.a, direction), dot(faces.b, direction), dot(faces.c, direction));
    Vec3 pace = scale(inverse3(speed), sheared->t_per_z);
    Vec3 one = mul(sub(middle, broadcast(1.0f)), pace);
    Vec3 other = mul(add(middle, broadcast(1.0f)), pace);
    float entry = maxf(max_component(min3(one, other)), 1e-37f);
    return entry <= min_component(max3(one, other)) ? entry : -1.0f;
}
