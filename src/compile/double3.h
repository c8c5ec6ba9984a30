/* Vectors in double precision, for the host only. */
#pragma once

#include "kernels/math/vector.h"

typedef struct {
    double x, y, z;
} Double3;

/* To and from the kernels' single precision. */
Vec3 rounded(Double3 v);
Double3 widened(Vec3 v);

/* a + b_factor * b */
Double3 double3_add(Double3 a, Double3 b, double b_factor);

Double3 double3_cross(Double3 a, Double3 b);
double double3_dot(Double3 a, Double3 b);
double double3_length(Double3 v);

/* Safe from overflow and underflow. A zero vector stays as it is. */
Double3 double3_normalize(Double3 v);
