/* An oriented bounding box, such as an instance's. It is stored like a primitive, so that a grid
 * can list it. The three vectors are square to its faces, and 1 over its half sides in length; the
 * rows end in its centre. */
#pragma once

#include "kernels/geometry/primitive.h"
#include "kernels/geometry/ray.h"

DEVICE Primitive obb_pack(Vec3 center, Vec3 a, Vec3 b, Vec3 c)
{
    Primitive obb = {
        {{a.x, b.x, c.x, center.x}, {a.y, b.y, c.y, center.y}, {a.z, b.z, c.z, center.z}}};
    return obb;
}

DEVICE Vec3 obb_center(Primitive obb)
{
    return vec3(obb.rows[0].w, obb.rows[1].w, obb.rows[2].w);
}

/* To the axes in which the OBB's faces are at 1 and -1. */
DEVICE Vec3 obb_map_vector(Primitive obb, Vec3 v)
{
    PrimitiveVectors faces = primitive_vectors(obb);
    return vec3(dot(faces.a, v), dot(faces.b, v), dot(faces.c, v));
}

DEVICE bool obb_contains(Primitive obb, Vec3 point)
{
    return max_component(abs3(obb_map_vector(obb, sub(point, obb_center(obb))))) <= 1.0f;
}

/* The t at which a ray enters an OBB that was read with its axes, or just above 0 if it starts
 * inside. Below 0 if it misses. */
DEVICE float intersect_obb(const ShearedRay *sheared, Primitive obb)
{
    Vec3 middle = obb_map_vector(obb, sub(obb_center(obb), sheared->origin));
    Vec3 speed = obb_map_vector(obb, sheared_direction(sheared));
    Vec3 pace = scale(inverse3(speed), sheared->t_per_z);
    Vec3 one = mul(sub(middle, broadcast(1.0f)), pace);
    Vec3 other = mul(add(middle, broadcast(1.0f)), pace);
    float entry = maxf(max_component(min3(one, other)), 1e-37f);
    return entry <= min_component(max3(one, other)) ? entry : -1.0f;
}
