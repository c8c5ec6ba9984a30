/* Rays, intersections and hits. */
#pragma once

#include "kernels/math/vector.h"

/* Among a ray's `ignored` flags: a surface stops it if its opacity is at least the float whose bits
 * are the ray's seed, and not at random. */
enum { RAY_HAS_ALPHA_THRESHOLD = 1 << 30 };

/* The points origin + t direction, for 0 < t <= t_max. The direction may have any length. */
typedef struct {
    Vec3 origin;
    Vec3 direction;
    float t_max;
    uint32_t ignored; /* it passes through surfaces that have any of these flags */
    uint32_t seed;    /* decides where partly opaque surfaces stop it */
} Ray;

/* Just enough to find the point again: all else is worked out when it is shaded. */
typedef struct {
    float t;
    Vec2 uv;            /* where on the primitive; each kind has its own meaning for it */
    uint32_t primitive; /* within the instance's geometry; NONE for a miss */
    uint32_t instance;  /* with the time, if it moves; see kernels/motion/records.h */
} Hit;

/* A ray made ready for many primitive tests. Its axes are rotated so that it runs mostly along z,
 * and its direction is divided by its z, which leaves two slopes. */
typedef struct {
    Vec3 origin;
    uint32_t last_axis; /* the one that became z */
    Vec2 slope;
    float t_per_z;
} ShearedRay;

DEVICE Vec3 rotate_axes(Vec3 v, uint32_t last_axis)
{
    return last_axis == 2 ? v : last_axis == 0 ? vec3(v.y, v.z, v.x) : vec3(v.z, v.x, v.y);
}

DEVICE Vec3 unrotate_axes(Vec3 v, uint32_t last_axis)
{
    return rotate_axes(v, last_axis == 2 ? 2 : 1 - last_axis);
}

DEVICE ShearedRay shear_ray(Vec3 origin, Vec3 direction)
{
    Vec3 size = abs3(direction);
    uint32_t axis = size.z >= maxf(size.x, size.y) ? 2 : size.x > size.y ? 0 : 1;
    Vec3 d = rotate_axes(direction, axis);
    float t_per_z = quick_inverse(d.z);
    ShearedRay sheared = {rotate_axes(origin, axis), axis, vec2(d.x * t_per_z, d.y * t_per_z),
                          t_per_z};
    return sheared;
}

DEVICE Vec3 sheared_direction(const ShearedRay *sheared)
{
    return vec3(sheared->slope.x, sheared->slope.y, 1.0f);
}

/* Where a sheared ray meets a primitive. A miss has a t that is not above 0. */
typedef struct {
    float t;
    Vec2 uv;
    /* How far rounding may have moved t, that of the primitive's numbers included. It is positive
     * on the back and negative on the front, which saves the traversal a register. Those are by the
     * order of the primitive's vectors, which a mirroring transform may have reversed. */
    float signed_error;
} Intersection;

DEVICE Intersection intersection_at(float t, Vec2 uv)
{
    Intersection intersection = {t, uv, 0.0f};
    return intersection;
}

DEVICE Intersection no_intersection(void)
{
    return intersection_at(-1.0f, vec2(0.0f, 0.0f));
}

/* A point on a primitive, in its geometry's space. */
typedef struct {
    Vec3 position;
    Vec3 normal;       /* of unit length, to the front */
    float error_bound; /* a ray that starts this far along the normal cannot hit the point again */
} HitPoint;
