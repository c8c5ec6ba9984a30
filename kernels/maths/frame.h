/* Orthonormal axes around a normal. */
#pragma once

#include "kernels/maths/vector.h"

typedef struct {
    Vec3 x, y, z;
} Frame;

/* Duff et al., "Building an Orthonormal Basis, Revisited", 2017. */
DEVICE Frame frame_around(Vec3 z)
{
    float sign = copysignf(1.0f, z.z);
    float a = -quick_inverse(sign + z.z);
    float b = z.x * z.y * a;
    Frame frame = {vec3(fmaf(sign * z.x, z.x * a, 1.0f), sign * b, -sign * z.x),
                   vec3(b, fmaf(z.y, z.y * a, sign), -z.y), z};
    return frame;
}

DEVICE Vec3 into_frame(Frame frame, Vec3 v)
{
    return vec3(dot(v, frame.x), dot(v, frame.y), dot(v, frame.z));
}

DEVICE Vec3 out_of_frame(Frame frame, Vec3 v)
{
    return add_scaled(add_scaled(scale(frame.x, v.x), frame.y, v.y), frame.z, v.z);
}
