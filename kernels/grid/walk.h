/* A ray's walk through one grid, from leaf to leaf.
 *
 * The lattice is mirrored so that the ray's direction is positive on every axis. Each step moves
 * the position onto a far face of an exit box and lets no coordinate fall, so the walk always ends,
 * whatever rounding does. */
#pragma once

#include "kernels/grid/approach.h"
#include "kernels/grid/grid.h"

typedef struct {
    Vec3 origin;    /* on the mirrored lattice, as is the position */
    Vec3 direction; /* unmirrored: its signs say which axes are */
    Vec3 inverse;   /* of the mirrored direction */
    Vec3 position;
    float t; /* all before this has been listed */
    float t_end;
} Walk;

/* x -> 3 - x, on the axes where the direction is negative. */
DEVICE Vec3 mirror_point(Vec3 p, Vec3 direction)
{
    return vec3(direction.x < 0.0f ? 3.0f - p.x : p.x, direction.y < 0.0f ? 3.0f - p.y : p.y,
                direction.z < 0.0f ? 3.0f - p.z : p.z);
}

/* The ray must have approached the grid. */
DEVICE Walk walk_begin(const Grid *grid, Vec3 origin, Vec3 direction, float t_max)
{
    Walk walk;
    walk.direction = nonzero_direction(map_vector(grid->to_lattice, direction));
    Vec3 speed = abs3(walk.direction);
    walk.inverse = inverse3(speed);
    walk.origin = mirror_point(to_lattice(grid, origin), walk.direction);

    Box bounds = grid->lattice_bounds;
    Vec3 one = mirror_point(bounds.low, walk.direction);
    Vec3 other = mirror_point(bounds.high, walk.direction);
    Vec3 near = min3(one, other);
    Vec3 far = max3(one, other);
    walk.t = maxf(max_component(mul(sub(near, walk.origin), walk.inverse)), 0.0f);
    walk.t_end = minf(min_component(mul(sub(far, walk.origin), walk.inverse)), t_max);
    walk.position = min3(max3(add_scaled(walk.origin, speed, walk.t), near), far);
    /* A ray with a NaN or an infinity in it goes nowhere. */
    float checksum = dot(walk.origin, walk.inverse) + dot(direction, walk.inverse);
    walk.t_end = fabsf(checksum) < INFINITY ? walk.t_end : -1.0f;
    return walk;
}

DEVICE bool walk_goes_on(const Walk *walk)
{
    return walk->t < walk->t_end;
}

/* On the lattice, mirroring is flipping the bits. */
DEVICE uint32_t unmirrored(float position, float direction)
{
    return (float_bits(position) ^ (direction < 0.0f ? ~0u : 0u)) & LATTICE_MASK;
}

DEVICE float exit_face(Leaf leaf, uint32_t axis, float position, float direction)
{
    uint32_t code = leaf.cell.count_and_codes >> (8 * axis + (direction < 0.0f ? 4 : 0)) & 15u;
    float near_face = bits_float(float_bits(position) & ~0u << leaf.shift);
    return near_face + exit_distance(code, leaf.shift);
}

/* Gives the list of the leaf that the walk is in, and moves past that leaf's exit box. */
DEVICE List walk_step(const Grid *grid, Walk *walk)
{
    Vec3 p = walk->position;
    Vec3 d = walk->direction;
    LatticePoint point = {unmirrored(p.x, d.x), unmirrored(p.y, d.y), unmirrored(p.z, d.z)};
    Leaf leaf = find_leaf(grid, point);
    Vec3 face = vec3(exit_face(leaf, 0, p.x, d.x), exit_face(leaf, 1, p.y, d.y),
                     exit_face(leaf, 2, p.z, d.z));
    Vec3 times = mul(sub(face, walk->origin), walk->inverse);
    float t = min_component(times);
    Vec3 along = max3(add_scaled(walk->origin, abs3(d), t), p);
    walk->position = vec3(times.x == t ? face.x : along.x, times.y == t ? face.y : along.y,
                          times.z == t ? face.z : along.z);
    walk->t = t;
    return leaf_list(grid, leaf.cell);
}
