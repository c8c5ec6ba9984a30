/* Affine maps in doubles, so that deep nesting loses nothing before the one rounding to floats. */
#pragma once

#include "kernels/math/basis.h"
#include "kernels/math/box.h"
#include "kernels/math/matrix.h"
#include "src/compile/double3.h"

/* Three rows, with the translation in the last column. */
typedef struct {
    double m[3][4];
} Transform;

Transform transform_identity(void);

/* The map that takes the axes to x, y and z, and the origin to `origin`. */
Transform transform_from_axes(Double3 x, Double3 y, Double3 z, Double3 origin);

/* About X, then Y, then Z, in degrees. */
Transform transform_rotation(Double3 degrees);

/* The rotation of a quaternion [x, y, z, w] of any length but zero. */
Transform transform_quaternion(const double quaternion[4]);

/* First the stretch along the axes, then the rotation, then the shift. */
Transform transform_from_parts(const double stretch[3], Transform rotation, const double shift[3]);

/* First `inner`, then `outer`. */
Transform transform_compose(const Transform *outer, const Transform *inner);

Transform transform_inverse(const Transform *t);
double transform_determinant(const Transform *t);

/* Whether a ray can be transformed to object space in single precision. */
bool transform_is_invertible(const Transform *t);

/* Whether it takes everything to one point, as a scale of 0 does. */
bool transform_is_collapse(const Transform *t);

/* Whether it is a rotation or reflection with a uniform scale, and so keeps a sphere round. */
bool transform_is_similarity(const Transform *t);

Double3 transform_column(const Transform *t, int column);
Double3 transform_point(const Transform *t, Double3 p);
Double3 transform_vector(const Transform *t, Double3 v);

/* Transforms a normal by the cofactor matrix, so that it points outward even under a mirroring or
 * singular transform. The result is not normalized. */
Double3 transform_normal(const Transform *t, Double3 n);

/* The transformed box's bounds, rounded outward. */
Box transform_box(const Transform *t, Box box);

Matrix transform_matrix(const Transform *t);

/* The directions that the axes are taken to, orthonormalized. */
Basis transform_basis(const Transform *t);
