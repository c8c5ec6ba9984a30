/* The transforms of a rig's nodes, in doubles, since they multiply down long chains. */
#pragma once

#include <stdbool.h>

/* Three rows, with the translation in the last column. */
typedef struct {
    double m[3][4];
} Affine;

#define AFFINE_IDENTITY ((Affine){{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}})

/* Scales, then rotates, then translates. */
typedef struct {
    double translation[3];
    double rotation[4]; /* a quaternion of any length: x, y, z, w */
    double scale[3];
} Trs;

#define TRS_IDENTITY ((Trs){.rotation = {0, 0, 0, 1}, .scale = {1, 1, 1}})

Affine affine_of_trs(const Trs *trs);

/* From a 4x4 matrix that is stored column by column. */
Affine affine_of_columns(const double columns[16]);

/* First `inner`, then `outer`. */
Affine affine_compose(const Affine *outer, const Affine *inner);

/* The matrix that transforms normals, up to their length, even where `affine` is singular. */
Affine affine_cofactors(const Affine *affine);

double affine_determinant(const Affine *affine);

/* Not finite if it is singular. */
Affine affine_inverse(const Affine *affine);

/* The length of the longest of the three axes. */
double affine_largest_scale(const Affine *affine);

/* Whether every entry lies in the range of a float. */
bool affine_is_finite(const Affine *affine);

/* Works in place. `w` is 1 for a point and 0 for a direction. */
void affine_apply(const Affine *affine, float vector[3], double w);

/* Leaves only the rotation and translation, keeping the direction of Z. False if Y and Z do not
 * span a plane. */
bool affine_remove_scale(Affine *affine);

/* Rounds, and gives an infinity for whatever is out of a float's range. */
float narrow_to_float(double value);
