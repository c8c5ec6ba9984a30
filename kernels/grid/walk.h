/* A ray's walk through one grid, from leaf to leaf.
 *
 * The lattice is mirrored so that the ray's direction is positive on every axis. Each step moves
 * the position onto a far face of an exit box and lets no coordinate fall, so the walk always ends,
 * whatever rounding does. */
#pragma once

#include "kernels/geometry/ray.h"
#include "kernels/grid/grid.h"

typedef struct {
    Vec3 origin;    /* on the mirrored lattice, as is the position */
    Vec3 direction; /* unmirrored: its signs say which axes are */
    Vec3 inverse;   /* of the mirrored direction */
    Vec3 position;
    float t; /* all before this has been listed */
    float t_end;
} Walk;

/* Never 0, so that its inverse is finite. */
DEVICE Vec3 lattice_speed(const Grid *grid, Vec3 direction)
{
    return max3(scale(abs3(direction), grid->scale), broadcast(1e-30f));
}

/* How far a point is outside the primitives' box on each axis, on the lattice. */
DEVICE Vec3 lattice_gap(const Grid *grid, Vec3 point)
{
    Box bounds = lattice_bounds(grid);
    Vec3 p = to_lattice(grid, point);
    return max3(sub(bounds.low, p), sub(p, bounds.high));
}

/* From far away, the walk and the primitive tests would both be too coarse to agree on which cells
 * matter. So the ray's origin moves up to just outside the grid. Returns the t that it skipped. */
DEVICE float approach_grid(const Grid *grid, Ray *ray)
{
    float skipped = 0.0f;
    Vec3 gap = lattice_gap(grid, ray->origin);
    /* Each move stops short by its own rounding error, a millionth of the way. */
    for (int move = 0; move < 3 && max_component(gap) > 0.125f; move++) {
        Vec3 times =
            mul(sub(gap, broadcast(0.0625f)), inverse3(lattice_speed(grid, ray->direction)));
        float t = max_component(times) * (1.0f - 8.0f * ULP);
        ray->origin = add_scaled(ray->origin, ray->direction, t);
        skipped += t;
        gap = lattice_gap(grid, ray->origin);
    }
    ray->t_max = max_component(gap) <= 0.125f ? ray->t_max - skipped : -1.0f;
    return skipped;
}

/* x -> 3 - x, on the axes where the direction is negative. */
DEVICE Vec3 mirror_point(Vec3 p, Vec3 direction)
{
    return vec3(direction.x < 0.0f ? 3.0f - p.x : p.x, direction.y < 0.0f ? 3.0f - p.y : p.y,
                direction.z < 0.0f ? 3.0f - p.z : p.z);
}

/* The ray must have approached the grid. */
DEVICE Walk walk_begin(const Grid *grid, const Ray *ray, float t_start)
{
    Vec3 speed = lattice_speed(grid, ray->direction);
    Walk walk;
    walk.direction =
        vec3(copysignf(speed.x, ray->direction.x), copysignf(speed.y, ray->direction.y),
             copysignf(speed.z, ray->direction.z));
    walk.inverse = inverse3(speed);
    walk.origin = mirror_point(to_lattice(grid, ray->origin), walk.direction);

    Box bounds = lattice_bounds(grid);
    Vec3 one = mirror_point(bounds.low, walk.direction);
    Vec3 other = mirror_point(bounds.high, walk.direction);
    Vec3 near = min3(one, other);
    Vec3 far = max3(one, other);
    walk.t = maxf(max_component(mul(sub(near, walk.origin), walk.inverse)), t_start);
    walk.t_end = minf(min_component(mul(sub(far, walk.origin), walk.inverse)), ray->t_max);
    walk.position = min3(max3(add_scaled(walk.origin, speed, walk.t), near), far);
    /* A ray with a NaN or an infinity in it goes nowhere. */
    float checksum = dot(walk.origin, walk.inverse) + dot(ray->direction, walk.inverse);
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
