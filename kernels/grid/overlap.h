/* Whether a primitive touches a cell. Lengths are on the lattice, counted from its corner. */
#pragma once

#include "kernels/geometry/primitive.h"
#include "kernels/grid/grid.h"

/* Cells count as this much larger, which covers the rounding in the walk and in the tests. */
#define CELL_MARGIN (4.0f * LATTICE_UNIT)

DEVICE Vec3 from_grid_corner(const Grid *grid, Vec3 point)
{
    return scale(sub(point, grid->corner), grid->scale);
}

/* The cube is centred on the origin, as in the functions below. */
DEVICE bool axis_separates(Vec3 axis, Vec3 one, Vec3 other, float half_side)
{
    float reach = half_side * (fabsf(axis.x) + fabsf(axis.y) + fabsf(axis.z));
    float a = dot(axis, one);
    float b = dot(axis, other);
    return minf(a, b) > reach || maxf(a, b) < -reach;
}

DEVICE bool edge_separates(Vec3 from, Vec3 to, Vec3 opposite, float half_side)
{
    Vec3 e = sub(to, from);
    return axis_separates(vec3(0.0f, -e.z, e.y), from, opposite, half_side) ||
           axis_separates(vec3(e.z, 0.0f, -e.x), from, opposite, half_side) ||
           axis_separates(vec3(-e.y, e.x, 0.0f), from, opposite, half_side);
}

/* Akenine-Moller, "Fast 3D Triangle-Box Overlap Testing", 2001, less the cube's own axes. */
DEVICE bool triangle_touches_cube(Vec3 a, Vec3 b, Vec3 c, float half_side)
{
    return !axis_separates(cross(sub(b, a), sub(c, a)), a, a, half_side) &&
           !edge_separates(a, b, c, half_side) && !edge_separates(b, c, a, half_side) &&
           !edge_separates(c, a, b, half_side);
}

/* Only the shell counts: a cube that is wholly inside does not touch it. */
DEVICE bool sphere_touches_cube(Vec3 center, float radius, float half_side)
{
    Vec3 nearest = max3(sub(abs3(center), broadcast(half_side)), broadcast(0.0f));
    Vec3 farthest = add(abs3(center), broadcast(half_side));
    return length(nearest) <= radius && length(farthest) >= radius;
}

/* By the ball around the cube, so a few that it only comes near are counted too. */
DEVICE bool tube_touches_cube(Vec3 from, Vec3 axis, float radius, float half_side)
{
    float from_axis = length(cross(from, normalize_any(axis)));
    return fabsf(from_axis - radius) <= 1.74f * half_side;
}

/* The primitive's bounds are known to touch the cell. */
DEVICE bool primitive_touches_cell(const Grid *grid, PrimitiveVectors p, Vec3 center, float side)
{
    float half_side = 0.5f * side + CELL_MARGIN;
    Vec3 a = sub(from_grid_corner(grid, p.a), center);
    switch (tag_kind(p.tag)) {
    case PRIMITIVE_TRIANGLE:
        return triangle_touches_cube(a, sub(from_grid_corner(grid, p.b), center),
                                     sub(from_grid_corner(grid, p.c), center), half_side);
    case PRIMITIVE_SPHERE:
        return sphere_touches_cube(a, p.b.x * grid->scale, half_side);
    case PRIMITIVE_DISK:
        return !axis_separates(normalize_any(cross(p.b, p.c)), a, a, half_side);
    case PRIMITIVE_TUBE:
        return tube_touches_cube(a, sub(p.b, p.a), length(p.c) * grid->scale, half_side);
    default:
        return true;
    }
}
