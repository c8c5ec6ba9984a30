#include "src/convert/decompose.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "src/compile/transform.h"

static Transform transform_of(const double matrix[16])
{
    Transform transform;
    memcpy(transform.m, matrix, sizeof transform.m);
    return transform;
}

/* The compiler composes every node's transform with an outer one, which loses the sign of most
 * zeros. A sign that survives can still choose between two bases around a direction. */
static bool have_one_effect(const Transform *a, const Transform *b)
{
    Transform identity = transform_identity();
    Transform first = transform_compose(&identity, a);
    Transform second = transform_compose(&identity, b);
    for (int i = 0; i < 12; i++) {
        double x = first.m[i / 4][i % 4];
        double y = second.m[i / 4][i % 4];
        if (x != y || !signbit(x) != !signbit(y)) {
            return false;
        }
    }
    return true;
}

void tidy_matrix(const double matrix[16], double tidied[16])
{
    for (int i = 0; i < 16; i++) {
        tidied[i] = matrix[i] + 0.0;
    }
    Transform given = transform_of(matrix);
    Transform tidy = transform_of(tidied);
    if (!have_one_effect(&given, &tidy)) {
        memcpy(tidied, matrix, sizeof given.m);
    }
}

static double round_angle(double radians)
{
    double degrees = nearbyint(radians * (180 / M_PI) * 1e6) / 1e6 + 0.0;
    return degrees == -180 ? 180 : degrees;
}

static double round_length(double length)
{
    char digits[32];
    snprintf(digits, sizeof digits, "%.12g", length);
    return strtod(digits, NULL);
}

/* Euler angles about X, then Y, then Z. Every rotation has two sets, and `is_second` picks one. */
static void find_angles(const Transform *t, const double scale[3], bool is_second, double angles[3])
{
    double r[3][3];
    for (int i = 0; i < 9; i++) {
        r[i / 3][i % 3] = t->m[i / 3][i % 3] / scale[i % 3];
    }
    double sign = is_second ? -1 : 1;
    double cosine = hypot(r[0][0], r[1][0]);
    bool is_locked = cosine < 1e-9;
    angles[0] = is_locked ? atan2(-r[1][2], r[1][1]) : atan2(sign * r[2][1], sign * r[2][2]);
    angles[1] = atan2(-r[2][0], sign * cosine);
    angles[2] = is_locked ? 0 : atan2(sign * r[1][0], sign * r[0][0]);
    for (int axis = 0; axis < 3; axis++) {
        angles[axis] = round_angle(angles[axis]);
    }
}

static bool reproduces(const TransformParts *parts, const Transform *wanted)
{
    Double3 angles = {parts->rotate[0], parts->rotate[1], parts->rotate[2]};
    Transform made =
        transform_from_parts(parts->scale, transform_rotation(angles), parts->translate);
    return have_one_effect(&made, wanted);
}

/* Of two exact answers, the one with fewer turns and mirrors reads better. */
static int complexity(const TransformParts *parts)
{
    int count = 0;
    for (int axis = 0; axis < 3; axis++) {
        count += (parts->rotate[axis] != 0) + (parts->scale[axis] < 0);
    }
    return count;
}

static bool try_lengths(const Transform *wanted, const double lengths[3], TransformParts *best)
{
    bool is_found = false;
    bool mirrors = transform_determinant(wanted) < 0;
    for (unsigned choice = 0; choice < 16; choice++) {
        unsigned negated = choice / 2;
        if (__builtin_parity(negated) != mirrors) {
            continue;
        }
        TransformParts parts = {0};
        for (int axis = 0; axis < 3; axis++) {
            parts.scale[axis] = negated >> axis & 1u ? -lengths[axis] : lengths[axis];
            parts.translate[axis] = wanted->m[axis][3] + 0.0;
        }
        find_angles(wanted, parts.scale, choice % 2, parts.rotate);
        if ((!is_found || complexity(&parts) < complexity(best)) && reproduces(&parts, wanted)) {
            *best = parts;
            is_found = true;
        }
    }
    return is_found;
}

bool decompose_exactly(const double matrix[16], TransformParts *parts)
{
    Transform wanted = transform_of(matrix);
    double lengths[3];
    double round_lengths[3];
    for (int axis = 0; axis < 3; axis++) {
        lengths[axis] = double3_length(transform_column(&wanted, axis));
        round_lengths[axis] = round_length(lengths[axis]);
    }
    return transform_determinant(&wanted) != 0 &&
           (try_lengths(&wanted, round_lengths, parts) || try_lengths(&wanted, lengths, parts));
}
