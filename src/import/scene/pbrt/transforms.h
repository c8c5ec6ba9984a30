/* The current transform, and the little algebra that the translation needs. */
#pragma once

#include <math.h>

#include "src/import/rig/affine.h"
#include "src/import/scene/pbrt/parameters.h"

enum { TIME_START, TIME_END, TIME_COUNT };

typedef struct {
    Affine at[TIME_COUNT];
    bool is_frozen[TIME_COUNT]; /* by ActiveTransform */
} TransformState;

/* Runs Identity, Translate, Rotate, Scale, LookAt, Transform or ConcatTransform. */
void pbrt_change_transform(const Parameters *at, TransformState *state);

/* The transform at the start. Warns if it is animated. */
Affine pbrt_still_transform(const Parameters *at, const TransformState *state);

/* `w` is 1 for a point and 0 for a direction. `result` may be `vector`. */
void pbrt_transform(const Affine *affine, const double vector[3], double w, double result[3]);

/* The length of the transformed axis. */
double pbrt_axis_scale(const Affine *affine, int axis);

/* Leaves a zero vector as it is, and is false then. */
bool pbrt_normalize(double vector[3]);

static inline double pbrt_dot(const double a[3], const double b[3])
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static inline void pbrt_subtract(const double a[3], const double b[3], double result[3])
{
    for (int i = 0; i < 3; i++) {
        result[i] = a[i] - b[i];
    }
}

static inline void pbrt_cross(const double a[3], const double b[3], double result[3])
{
    result[0] = a[1] * b[2] - a[2] * b[1];
    result[1] = a[2] * b[0] - a[0] * b[2];
    result[2] = a[0] * b[1] - a[1] * b[0];
}

#define RADIANS_PER_DEGREE (M_PI / 180)
#define PBRT_ORIGIN ((const double[]){0, 0, 0})
#define PBRT_X ((const double[]){1, 0, 0})
#define PBRT_Y ((const double[]){0, 1, 0})
#define PBRT_Z ((const double[]){0, 0, 1})
