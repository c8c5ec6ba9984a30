#include "src/import/rig/affine.h"

#include <float.h>
#include <math.h>

Affine affine_of_trs(const Trs *trs)
{
    double x = trs->rotation[0];
    double y = trs->rotation[1];
    double z = trs->rotation[2];
    double w = trs->rotation[3];
    double norm = x * x + y * y + z * z + w * w;
    double s = norm > 0 ? 2 / norm : 0;
    Affine affine = {{
        {1 - s * (y * y + z * z), s * (x * y - z * w), s * (x * z + y * w)},
        {s * (x * y + z * w), 1 - s * (x * x + z * z), s * (y * z - x * w)},
        {s * (x * z - y * w), s * (y * z + x * w), 1 - s * (x * x + y * y)},
    }};
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 3; column++) {
            affine.m[row][column] *= trs->scale[column];
        }
        affine.m[row][3] = trs->translation[row];
    }
    return affine;
}

Affine affine_of_columns(const double columns[16])
{
    Affine affine;
    for (int i = 0; i < 12; i++) {
        affine.m[i % 3][i / 3] = columns[i / 3 * 4 + i % 3];
    }
    return affine;
}

Affine affine_compose(const Affine *outer, const Affine *inner)
{
    Affine product;
    for (int row = 0; row < 3; row++) {
        const double *a = outer->m[row];
        for (int i = 0; i < 4; i++) {
            product.m[row][i] =
                a[0] * inner->m[0][i] + a[1] * inner->m[1][i] + a[2] * inner->m[2][i];
        }
        product.m[row][3] += a[3];
    }
    return product;
}

static void cross(double product[3], const double a[3], const double b[3])
{
    product[0] = a[1] * b[2] - a[2] * b[1];
    product[1] = a[2] * b[0] - a[0] * b[2];
    product[2] = a[0] * b[1] - a[1] * b[0];
}

Affine affine_cofactors(const Affine *affine)
{
    Affine cofactors = {0};
    for (int row = 0; row < 3; row++) {
        cross(cofactors.m[row], affine->m[(row + 1) % 3], affine->m[(row + 2) % 3]);
    }
    return cofactors;
}

double affine_determinant(const Affine *affine)
{
    double normal[3];
    cross(normal, affine->m[1], affine->m[2]);
    return affine->m[0][0] * normal[0] + affine->m[0][1] * normal[1] + affine->m[0][2] * normal[2];
}

Affine affine_inverse(const Affine *affine)
{
    Affine cofactors = affine_cofactors(affine);
    double determinant = affine_determinant(affine);
    Affine inverse = {0};
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 3; column++) {
            inverse.m[row][column] = cofactors.m[column][row] / determinant;
            inverse.m[row][3] -= inverse.m[row][column] * affine->m[column][3];
        }
    }
    return inverse;
}

double affine_largest_scale(const Affine *affine)
{
    double largest = 0;
    for (int i = 0; i < 3; i++) {
        largest = fmax(largest, hypot(hypot(affine->m[0][i], affine->m[1][i]), affine->m[2][i]));
    }
    return largest;
}

bool affine_is_finite(const Affine *affine)
{
    bool is_finite = true;
    for (int i = 0; i < 12; i++) {
        is_finite &= fabs(affine->m[i / 4][i % 4]) <= (double)FLT_MAX;
    }
    return is_finite;
}

float narrow_to_float(double value)
{
    return fabs(value) <= (double)FLT_MAX ? (float)value : value < 0 ? -INFINITY : INFINITY;
}

void affine_apply(const Affine *affine, float vector[3], double w)
{
    const double given[] = {(double)vector[0], (double)vector[1], (double)vector[2]};
    for (int row = 0; row < 3; row++) {
        const double *a = affine->m[row];
        vector[row] =
            narrow_to_float(a[0] * given[0] + a[1] * given[1] + a[2] * given[2] + a[3] * w);
    }
}

static bool normalize(double vector[3])
{
    double length = hypot(hypot(vector[0], vector[1]), vector[2]);
    for (int i = 0; i < 3 && length > 0; i++) {
        vector[i] /= length;
    }
    return length > 0;
}

bool affine_remove_scale(Affine *affine)
{
    double x[3];
    double y[3] = {affine->m[0][1], affine->m[1][1], affine->m[2][1]};
    double z[3] = {affine->m[0][2], affine->m[1][2], affine->m[2][2]};
    cross(x, y, z);
    if (!normalize(z) || !normalize(x)) {
        return false;
    }
    cross(y, z, x);
    for (int row = 0; row < 3; row++) {
        affine->m[row][0] = x[row];
        affine->m[row][1] = y[row];
        affine->m[row][2] = z[row];
    }
    return true;
}
