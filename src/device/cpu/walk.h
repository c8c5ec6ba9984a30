/* The inner steps of kernels/grid/walk.h and kernels/geometry/triangle.h, with the same rounding,
 * but in vector registers and without a branch. */
#pragma once

#include "kernels/grid/walk.h"
#include "src/device/cpu/simd.h"

typedef struct {
    Floats origin, speed, inverse, position;
    Words is_mirrored;
    float t;
    float t_end;
} SimdWalk;

DEVICE SimdWalk simd_walk(const Walk *walk)
{
    return (SimdWalk){
        .origin = lanes_of(walk->origin),
        .speed = lanes_of(abs3(walk->direction)),
        .inverse = lanes_of(walk->inverse),
        .position = lanes_of(walk->position),
        .is_mirrored = lanes_of(walk->direction) < 0.0f,
        .t = walk->t,
        .t_end = walk->t_end,
    };
}

DEVICE LatticePoint simd_lattice_point(const SimdWalk *walk)
{
    Words point = ((Words)walk->position ^ walk->is_mirrored) & LATTICE_MASK;
    return (LatticePoint){point[0], point[1], point[2]};
}

/* Moves past the leaf's exit box, as walk_step does. */
DEVICE void leave_leaf(SimdWalk *walk, Leaf leaf)
{
    Words code_shifts = (Words){0, 8, 16, 16} + (walk->is_mirrored & 4);
    Words codes = (int32_t)leaf.cell.count_and_codes >> code_shifts & 15;
    Floats distances = (Floats)((codes << 22) + (int32_t)float_bits(exit_distance(0, leaf.shift)));
    Floats faces = (Floats)((Words)walk->position & (int32_t)(~0u << leaf.shift)) + distances;
    Floats times = (faces - walk->origin) * walk->inverse;
    Floats t = min_lane(times);
    Floats along = max_lanes(fma_lanes(walk->speed, t, walk->origin), walk->position);
    walk->position = select_lanes(times == t, faces, along);
    walk->t = t[0];
}

/* A sheared ray with each number in every lane, and the rows of the first primitive that it may
 * meet. */
typedef struct {
    Floats x, y, z;
    Floats shear_x, shear_y;
    const Vec4 *rows[3];
} SimdShearedRay;

DEVICE SimdShearedRay simd_shear_ray(const ShearedRay *sheared, const Primitive *primitives)
{
    static const uint8_t axes[] = {1, 2, 0, 1, 2};
    const uint8_t *axis = axes + sheared->last_axis;
    const Vec4 *rows = primitives->rows;
    return (SimdShearedRay){
        .x = lanes_of(broadcast(sheared->origin.x)),
        .y = lanes_of(broadcast(sheared->origin.y)),
        .z = lanes_of(broadcast(sheared->origin.z)),
        .shear_x = lanes_of(broadcast(-sheared->slope.x)),
        .shear_y = lanes_of(broadcast(-sheared->slope.y)),
        .rows = {rows + axis[0], rows + axis[1], rows + axis[2]},
    };
}

DEVICE const Vec4 *row_of(const SimdShearedRay *sheared, uint32_t id, int axis)
{
    return sheared->rows[axis] + (size_t)id * 3;
}

DEVICE uint32_t tag_of(const SimdShearedRay *sheared, uint32_t id)
{
    return float_bits(row_of(sheared, id, 2)->w);
}

/* As read_rows does. */
DEVICE Primitive rows_of(const SimdShearedRay *sheared, uint32_t id)
{
    return (Primitive){{*row_of(sheared, id, 0), *row_of(sheared, id, 1), *row_of(sheared, id, 2)}};
}

/* The corners, starting at the second. This drops the tag, which as a float is so small that sums
 * with it are slow. */
DEVICE Floats corners_of(const SimdShearedRay *sheared, uint32_t id, int axis)
{
    return next_lanes(*(const Floats *)row_of(sheared, id, axis));
}

/* As triangle_weights does, but a tie is left as 0. */
DEVICE Floats simd_triangle_weights(const SimdShearedRay *sheared, uint32_t id)
{
    Floats z = corners_of(sheared, id, 2) - sheared->z;
    Floats x = fma_lanes(sheared->shear_x, z, corners_of(sheared, id, 0) - sheared->x);
    Floats y = fma_lanes(sheared->shear_y, z, corners_of(sheared, id, 1) - sheared->y);
    return x * next_lanes(y) - y * next_lanes(x);
}

/* Above 0 only if the ray is inside all three edges, and below 0 only if it is outside one. */
DEVICE float insideness(Floats weights)
{
    return (min_lane(weights) * max_lane(weights))[0];
}
