#include "src/compile/transform.h"

Transform transform_identity(void)
{
    return (Transform){{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
}

Transform transform_from_axes(Double3 x, Double3 y, Double3 z, Double3 origin)
{
    return (Transform){
        {{x.x, y.x, z.x, origin.x}, {x.y, y.y, z.y, origin.y}, {x.z, y.z, z.z, origin.z}}};
}

/* Exact at right angles, so that a wall turned by 90 degrees is still square to the axes. */
static double sine_of_degrees(double degrees)
{
    double turned = fmod(degrees, 360);
    return fmod(turned, 180) == 0 ? 0 : sin(turned * (M_PI / 180));
}

Transform transform_rotation(Double3 degrees)
{
    double angles[3] = {degrees.x, degrees.y, degrees.z};
    Transform total = transform_identity();
    for (int axis = 0; axis < 3; axis++) {
        if (angles[axis] == 0) {
            continue;
        }
        int u = (axis + 1) % 3;
        int v = (axis + 2) % 3;
        Transform turn = transform_identity();
        turn.m[u][u] = turn.m[v][v] = sine_of_degrees(angles[axis] + 90);
        turn.m[v][u] = sine_of_degrees(angles[axis]);
        turn.m[u][v] = -turn.m[v][u];
        total = transform_compose(&turn, &total);
    }
    return total;
}

Transform transform_quaternion(const double quaternion[4])
{
    double norm = hypot(hypot(quaternion[0], quaternion[1]), hypot(quaternion[2], quaternion[3]));
    double x = quaternion[0] / norm;
    double y = quaternion[1] / norm;
    double z = quaternion[2] / norm;
    double w = quaternion[3] / norm;
    return (Transform){
        {{w * w + x * x - y * y - z * z, 2 * (x * y - z * w), 2 * (x * z + y * w), 0},
         {2 * (x * y + z * w), w * w - x * x + y * y - z * z, 2 * (y * z - x * w), 0},
         {2 * (x * z - y * w), 2 * (y * z + x * w), w * w - x * x - y * y + z * z, 0}}};
}

Transform transform_from_parts(const double stretch[3], Transform rotation, const double shift[3])
{
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 3; column++) {
            rotation.m[row][column] *= stretch[column];
        }
        rotation.m[row][3] = shift[row];
    }
    return rotation;
}

Double3 transform_column(const Transform *t, int column)
{
    return (Double3){t->m[0][column], t->m[1][column], t->m[2][column]};
}

static Double3 transform_row(const Transform *t, int row)
{
    return (Double3){t->m[row][0], t->m[row][1], t->m[row][2]};
}

Double3 transform_vector(const Transform *t, Double3 v)
{
    return (Double3){double3_dot(transform_row(t, 0), v), double3_dot(transform_row(t, 1), v),
                     double3_dot(transform_row(t, 2), v)};
}

Double3 transform_point(const Transform *t, Double3 p)
{
    return double3_add(transform_vector(t, p), transform_column(t, 3), 1);
}

Transform transform_compose(const Transform *outer, const Transform *inner)
{
    return transform_from_axes(transform_vector(outer, transform_column(inner, 0)),
                               transform_vector(outer, transform_column(inner, 1)),
                               transform_vector(outer, transform_column(inner, 2)),
                               transform_point(outer, transform_column(inner, 3)));
}

/* The inverse, times the determinant; without its translation. */
static Transform adjugate(const Transform *t)
{
    Double3 x = transform_row(t, 0);
    Double3 y = transform_row(t, 1);
    Double3 z = transform_row(t, 2);
    return transform_from_axes(double3_cross(y, z), double3_cross(z, x), double3_cross(x, y),
                               (Double3){0});
}

double transform_determinant(const Transform *t)
{
    return double3_dot(transform_row(t, 0),
                       double3_cross(transform_row(t, 1), transform_row(t, 2)));
}

Transform transform_inverse(const Transform *t)
{
    Transform inverse = adjugate(t);
    double volume = transform_determinant(t);
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 3; column++) {
            inverse.m[row][column] /= volume;
        }
        inverse.m[row][3] = -double3_dot(transform_row(&inverse, row), transform_column(t, 3));
    }
    return inverse;
}

static double largest_stretch(const Transform *t)
{
    return fmax(fmax(double3_length(transform_row(t, 0)), double3_length(transform_row(t, 1))),
                double3_length(transform_row(t, 2)));
}

bool transform_is_invertible(const Transform *t)
{
    if (transform_determinant(t) == 0) {
        return false;
    }
    Transform inverse = transform_inverse(t);
    return largest_stretch(&inverse) < 1e12 && largest_stretch(t) < 1e12;
}

bool transform_is_collapse(const Transform *t)
{
    return largest_stretch(t) == 0;
}

bool transform_is_similarity(const Transform *t)
{
    double size = double3_dot(transform_row(t, 0), transform_row(t, 0));
    for (int i = 0; i < 3; i++) {
        Double3 row = transform_row(t, i);
        double stretch = double3_dot(row, row) - size;
        double shear = double3_dot(row, transform_row(t, (i + 1) % 3));
        if (fabs(stretch) + fabs(shear) > 1e-7 * size) {
            return false;
        }
    }
    return true;
}

Double3 transform_normal(const Transform *t, Double3 n)
{
    Transform a = adjugate(t);
    Double3 turned = {double3_dot(transform_column(&a, 0), n),
                      double3_dot(transform_column(&a, 1), n),
                      double3_dot(transform_column(&a, 2), n)};
    return double3_add((Double3){0}, turned, transform_determinant(t) < 0 ? -1 : 1);
}

Box transform_box(const Transform *t, Box box)
{
    Matrix m = transform_matrix(t);
    Vec3 center = rounded(transform_point(t, widened(box_center(box))));
    Vec3 half = map_magnitudes(m, scale(box_size(box), 0.5f));
    Vec3 terms = add(map_magnitudes(m, max3(abs3(box.low), abs3(box.high))), abs3(center));
    half = add_scaled(half, terms, 4.0f * ULP);
    return box_between(sub(center, half), add(center, half));
}

Matrix transform_matrix(const Transform *t)
{
    return (Matrix){vec4(rounded(transform_row(t, 0)), (float)t->m[0][3]),
                    vec4(rounded(transform_row(t, 1)), (float)t->m[1][3]),
                    vec4(rounded(transform_row(t, 2)), (float)t->m[2][3])};
}

Basis transform_basis(const Transform *t)
{
    Double3 z = double3_normalize(transform_column(t, 2));
    Double3 x = double3_normalize(double3_cross(transform_column(t, 1), z));
    return (Basis){scale(rounded(x), transform_determinant(t) < 0 ? -1.0f : 1.0f),
                   rounded(double3_cross(z, x)), rounded(z)};
}
