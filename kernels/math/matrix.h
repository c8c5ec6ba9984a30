/* Affine maps: three rows of a linear part, with a translation in their fourth column. */
#pragma once

#include "kernels/math/vector.h"

typedef struct {
    Vec4 x, y, z;
} Matrix;

DEVICE Matrix read_matrix(const Matrix *m)
{
    Matrix rows = {read_vec4(&m->x), read_vec4(&m->y), read_vec4(&m->z)};
    return rows;
}

DEVICE Vec3 matrix_translation(Matrix m)
{
    return vec3(m.x.w, m.y.w, m.z.w);
}

DEVICE Vec3 map_vector(Matrix m, Vec3 v)
{
    return vec3(dot(xyz(m.x), v), dot(xyz(m.y), v), dot(xyz(m.z), v));
}

DEVICE Vec3 map_point(Matrix m, Vec3 p)
{
    return add(map_vector(m, p), matrix_translation(m));
}

/* Normals go through the transpose of the inverse map. */
DEVICE Vec3 map_transposed(Matrix m, Vec3 v)
{
    return add_scaled(add_scaled(scale(xyz(m.x), v.x), xyz(m.y), v.y), xyz(m.z), v.z);
}

/* The sizes of the terms that map_vector adds up, to which its rounding error is proportional. */
DEVICE Vec3 map_magnitudes(Matrix m, Vec3 v)
{
    Vec3 size = abs3(v);
    return vec3(dot(abs3(xyz(m.x)), size), dot(abs3(xyz(m.y)), size), dot(abs3(xyz(m.z)), size));
}

DEVICE float determinant(Matrix m)
{
    return dot(xyz(m.x), cross(xyz(m.y), xyz(m.z)));
}
