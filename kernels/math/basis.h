/* Orthonormal axes around a normal. */
#pragma once

#include "kernels/math/vector.h"

typedef struct {
    Vec3 x, y, z;
} Basis;

/* Duff et al., "Building an Orthonormal Basis, Revisited", 2017. */
DEVICE Basis basis_from_normal(Vec3 z)
{
    float sign = copysignf(1.0f, z.z);
    float a = -quick_inverse(sign + z.z);
    float b = z.x * z.y * a;
    Basis basis = {vec3(fmaf(sign * z.x, z.x * a, 1.0f), sign * b, -sign * z.x),
                   vec3(b, fmaf(z.y, z.y * a, sign), -z.y), z};
    return basis;
}

DEVICE Vec3 to_local(Basis basis, Vec3 v)
{
    return vec3(dot(v, basis.x), dot(v, basis.y), dot(v, basis.z));
}

DEVICE Vec3 from_local(Basis basis, Vec3 v)
{
    return add_scaled(add_scaled(scale(basis.x, v.x), basis.y, v.y), basis.z, v.z);
}
