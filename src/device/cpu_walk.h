/* The inner steps of kernels/grid/walk.h and kernels/shapes/triangle.h, with the same rounding, but
 * in vector registers and without a branch. */
#pragma once

#include "kernels/grid/search.h"
#include "src/device/cpu_lanes.h"

typedef struct {
    Floats origin, speed, inverse, position;
    Words is_mirrored;
    float t;
    float t_end;
} LaneWalk;

DEVICE LaneWalk lane_walk(const Walk *walk)
{
    return (LaneWalk){
        .origin = lanes_of(walk->origin),
        .speed = lanes_of(abs3(walk->direction)),
        .inverse = lanes_of(walk->inverse),
        .position = lanes_of(walk->position),
        .is_mirrored = lanes_of(walk->direction) < 0.0f,
        .t = walk->t,
        .t_end = walk->t_end,
    };
}

DEVICE LatticePoint lane_point(const LaneWalk *walk)
{
    Words point = ((Words)walk->position ^ walk->is_mirrored) & LATTICE_MASK;
    return (LatticePoint){point[0], point[1], point[2]};
}

/* Moves past the leaf's exit box, as walk_step does. */
DEVICE void leave_leaf(LaneWalk *walk, Leaf leaf)
{
    Words code_shifts = (Words){0, 8, 16, 16} + (walk->is_mirrored & 4);
    Words codes = (int32_t)leaf.cell.y >> code_shifts & 15;
    Floats distances = (Floats)((codes << 22) + (int32_t)float_bits(exit_distance(0, leaf.shift)));
    Floats faces = (Floats)((Words)walk->position & (int32_t)(~0u << leaf.shift)) + distances;
    Floats times = (faces - walk->origin) * walk->inverse;
    Floats t = least_lane(times);
    Floats along = greater_lanes(fused_lanes(walk->speed, t, walk->origin), walk->position);
    walk->position = pick(times == t, faces, along);
    walk->t = t[0];
}

/* False if it is a triangle, and triangle_cross would find the probe outside its edges. */
DEVICE bool may_cross(const Probe *probe, const Primitive *primitive)
{
    static const uint8_t axes[] = {1, 2, 0, 1, 2};
    const uint8_t *axis = axes + probe->last_axis;
    const Floats *rows = (const Floats *)primitive->rows;
    /* The shuffle drops the tag, which as a float is so small that sums with it are slow. */
    Floats x = next_lanes(rows[axis[0]]) - probe->origin.x;
    Floats y = next_lanes(rows[axis[1]]) - probe->origin.y;
    Floats z = next_lanes(rows[axis[2]]) - probe->origin.z;
    x = fused_lanes(lanes_of(splat(probe->slope.x)), -z, x);
    y = fused_lanes(lanes_of(splat(probe->slope.y)), -z, y);
    Floats weights = x * next_lanes(y) - y * next_lanes(x);
    int is_outside = (least_lane(weights) * greatest_lane(weights))[0] < 0.0f;
    int is_triangle = tag_kind(float_bits(primitive->rows[0].w)) == PRIMITIVE_TRIANGLE;
    return !(is_triangle & is_outside);
}
