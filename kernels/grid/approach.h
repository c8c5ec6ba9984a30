/* From far away, a walk and the primitive tests would both be too coarse to agree on which cells
 * matter. So a ray's origin first moves up to a box around the grid. That box depends only on the
 * scene, and so a hit is the same to the bit however finely the grid was built. */
#pragma once

#include "kernels/geometry/ray.h"
#include "kernels/math/box.h"

/* The ray that a grid's items are tested with. */
typedef struct {
    Vec3 origin;
    float skipped; /* the t that the origin has moved; below 0 if the ray misses the box */
} Approach;

/* The box to approach, for items within `bounds`. The room around them keeps the new origin, with
 * its rounding error, off their surfaces. */
DEVICE Box approach_bounds(Box bounds)
{
    float size = maxf(max_component(box_size(bounds)), box_reach(bounds) / 65536.0f);
    return box_padded(bounds, maxf(size / 16.0f, 1e-30f));
}

/* No part of it is 0, so that its inverse is finite. */
DEVICE Vec3 nonzero_direction(Vec3 direction)
{
    Vec3 speed = max3(abs3(direction), broadcast(1e-30f));
    return vec3(copysignf(speed.x, direction.x), copysignf(speed.y, direction.y),
                copysignf(speed.z, direction.z));
}

/* For a ray from outside the box: a t just short of its entry, or -1. */
DEVICE float t_before_box(Box box, Vec3 origin, Vec3 direction)
{
    Vec3 inverse = inverse3(nonzero_direction(direction));
    Vec3 one = mul(sub(box.low, origin), inverse);
    Vec3 other = mul(sub(box.high, origin), inverse);
    float t = max_component(min3(one, other)) * (1.0f - 8.0f * ULP);
    return t <= min_component(max3(one, other)) ? t : -1.0f;
}

DEVICE Approach approach_box(Box box, Vec3 origin, Vec3 direction)
{
    Approach approach = {origin, 0.0f};
    /* A move stops short by a millionth of its length, so a very long one needs another. */
    for (int move = 0; move < 3 && !box_contains(box, approach.origin); move++) {
        float t = t_before_box(box, approach.origin, direction);
        if (!(t >= 0.0f)) {
            approach.skipped = -1.0f;
            break;
        }
        approach.origin = add_scaled(approach.origin, direction, t);
        approach.skipped += t;
        if (t * max_component(abs3(direction)) < 16384.0f * max_component(box_size(box))) {
            break;
        }
    }
    return approach;
}

/* A bound on those t for which `skipped + t`, once rounded, is within t_max. */
DEVICE float t_max_after(float t_max, float skipped)
{
    return fmaf(t_max, 1.0f + ULP, -skipped);
}
