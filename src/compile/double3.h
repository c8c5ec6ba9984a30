/* Vectors in double precision, for the host only. They are inline, since loops over vertices use
 * them. */
#pragma once

#include "kernels/math/vector.h"

typedef struct {
    double x, y, z;
} Double3;

/* To and from the kernels' single precision. */
static inline Vec3 rounded(Double3 v)
{
    return vec3((float)v.x, (float)v.y, (float)v.z);
}

static inline Double3 widened(Vec3 v)
{
    return (Double3){(double)v.x, (double)v.y, (double)v.z};
}

/* a + b_factor * b */
static inline Double3 double3_add(Double3 a, Double3 b, double b_factor)
{
    return (Double3){a.x + b_factor * b.x, a.y + b_factor * b.y, a.z + b_factor * b.z};
}

static inline Double3 double3_cross(Double3 a, Double3 b)
{
    return (Double3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline double double3_dot(Double3 a, Double3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline double double3_length(Double3 v)
{
    return sqrt(double3_dot(v, v));
}

/* Safe from overflow and underflow. A zero vector stays as it is. */
static inline Double3 double3_normalize(Double3 v)
{
    double largest = fmax(fmax(fabs(v.x), fabs(v.y)), fabs(v.z));
    if (largest == 0) {
        return v;
    }
    Double3 scaled = {v.x / largest, v.y / largest, v.z / largest};
    return double3_add((Double3){0}, scaled, 1 / double3_length(scaled));
}
