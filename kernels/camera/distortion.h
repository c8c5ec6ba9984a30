/* Lens distortion, as OpenCV has it: Brown, "Decentering Distortion of Lenses", 1966. Points lie on
 * the plane at a distance of 1, with y down. */
#pragma once

#include "kernels/math/vector.h"

/* A zeroed one distorts nothing. */
typedef struct {
    float k1, k2, k3; /* radial */
    float p1, p2;     /* tangential */
    /* Past the square root of this radius the model folds back, and stands for no real lens. */
    float max_radius_squared;
} Distortion;

DEVICE bool has_distortion(const Distortion *lens)
{
    return lens->max_radius_squared > 0.0f;
}

DEVICE float radius_squared(Vec2 point)
{
    return square(point.x) + square(point.y);
}

DEVICE float radial_gain(const Distortion *lens, float r2)
{
    return 1.0f + r2 * (lens->k1 + r2 * (lens->k2 + r2 * lens->k3));
}

/* Where the lens shows what a pinhole would show at `point`. */
DEVICE Vec2 distort(const Distortion *lens, Vec2 point)
{
    float r2 = radius_squared(point);
    float gain = radial_gain(lens, r2);
    float xy = 2.0f * point.x * point.y;
    return vec2(point.x * gain + lens->p1 * xy + lens->p2 * (r2 + 2.0f * square(point.x)),
                point.y * gain + lens->p2 * xy + lens->p1 * (r2 + 2.0f * square(point.y)));
}

DEVICE Vec2 distortion_residual(const Distortion *lens, Vec2 point, Vec2 target)
{
    Vec2 seen = distort(lens, point);
    return vec2(target.x - seen.x, target.y - seen.y);
}

/* The Jacobian of distort is symmetric. */
DEVICE Vec2 undistortion_step(const Distortion *lens, Vec2 point, Vec2 residual)
{
    float r2 = radius_squared(point);
    float gain = radial_gain(lens, r2);
    float slope = 2.0f * (lens->k1 + r2 * (2.0f * lens->k2 + 3.0f * r2 * lens->k3));
    float xx =
        gain + slope * square(point.x) + 2.0f * lens->p1 * point.y + 6.0f * lens->p2 * point.x;
    float yy =
        gain + slope * square(point.y) + 6.0f * lens->p1 * point.y + 2.0f * lens->p2 * point.x;
    float xy = slope * point.x * point.y + 2.0f * (lens->p1 * point.x + lens->p2 * point.y);
    float determinant = xx * yy - square(xy);
    return vec2((yy * residual.x - xy * residual.y) / determinant,
                (xx * residual.y - xy * residual.x) / determinant);
}

/* The inverse of distort, by Newton's method from the centre. A step is halved until it stays
 * within the fold and comes nearer, so a target that the lens never reaches gives a point on the
 * fold. */
DEVICE Vec2 undistort(const Distortion *lens, Vec2 target)
{
    enum { MAX_TRIALS = 64 };
    float tolerance = square(4.0f * ULP) * radius_squared(target);
    Vec2 point = vec2(0.0f, 0.0f);
    Vec2 step = target;
    float error = radius_squared(target);
    for (int i = 0; i < MAX_TRIALS && error > tolerance; i++) {
        Vec2 trial = vec2(point.x + step.x, point.y + step.y);
        Vec2 residual = distortion_residual(lens, trial, target);
        if (radius_squared(trial) <= lens->max_radius_squared && radius_squared(residual) < error) {
            point = trial;
            error = radius_squared(residual);
            step = undistortion_step(lens, point, residual);
        } else {
            step = vec2(0.5f * step.x, 0.5f * step.y);
        }
    }
    return point;
}
