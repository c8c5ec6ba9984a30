/* The convex hull of a grid's item, in a form that any affine map preserves. The build sorts hulls
 * into cells, so it treats primitives, OBBs and turned grids alike. */
#pragma once

#include "kernels/geometry/obb.h"
#include "kernels/math/basis.h"
#include "kernels/math/matrix.h"

typedef enum {
    HULL_NOTHING,   /* a primitive that no ray can hit */
    HULL_TRIANGLE,  /* a, b and c are its corners, and it has no centre */
    HULL_BOX,       /* a, b and c go from the centre to its faces */
    HULL_ELLIPSOID, /* a, b and c are conjugate radii */
    HULL_DISK,      /* a and b are, and c is 0 */
    HULL_TUBE,      /* a and b are, and c is half of its axis */
} HullKind;

typedef struct {
    HullKind kind;
    Vec3 center;
    Vec3 a, b, c;
} Hull;

typedef struct {
    float low, high;
} Interval;

DEVICE Hull make_hull(HullKind kind, Vec3 center, Vec3 a, Vec3 b, Vec3 c)
{
    Hull hull = {kind, center, a, b, c};
    return hull;
}

/* hull_of_*: as seen from `origin`, which is subtracted first so that nothing is lost to rounding.
 */
DEVICE Hull hull_of_primitive(PrimitiveVectors p, Vec3 origin)
{
    Vec3 zero = broadcast(0.0f);
    Vec3 a = sub(p.a, origin);
    if (box_is_empty(primitive_bounds(p))) {
        return make_hull(HULL_NOTHING, zero, zero, zero, zero);
    }
    switch (tag_kind(p.tag)) {
    case PRIMITIVE_TRIANGLE:
        return make_hull(HULL_TRIANGLE, zero, a, sub(p.b, origin), sub(p.c, origin));
    case PRIMITIVE_SPHERE:
        return make_hull(HULL_ELLIPSOID, a, vec3(p.b.x, 0.0f, 0.0f), vec3(0.0f, p.b.x, 0.0f),
                         vec3(0.0f, 0.0f, p.b.x));
    case PRIMITIVE_DISK:
        return make_hull(HULL_DISK, a, p.b, p.c, zero);
    default: {
        Vec3 half_axis = scale(sub(p.b, p.a), 0.5f);
        return make_hull(HULL_TUBE, add(a, half_axis), p.c, cross(normalize_any(half_axis), p.c),
                         half_axis);
    }
    }
}

DEVICE Vec3 reciprocal_vector(Vec3 v)
{
    return scale(normalize_any(v), 1.0f / length_any(v));
}

DEVICE Hull hull_of_obb(Primitive obb, Vec3 origin)
{
    PrimitiveVectors faces = primitive_vectors(obb);
    return make_hull(HULL_BOX, sub(obb_center(obb), origin), reciprocal_vector(faces.a),
                     reciprocal_vector(faces.b), reciprocal_vector(faces.c));
}

/* Applies the matrix's linear part, and then adds `offset`. */
DEVICE Hull hull_mapped(Hull hull, Matrix m, Vec3 offset)
{
    Vec3 corner_offset = hull.kind == HULL_TRIANGLE ? offset : broadcast(0.0f);
    return make_hull(hull.kind, add(map_vector(m, hull.center), offset),
                     add(map_vector(m, hull.a), corner_offset),
                     add(map_vector(m, hull.b), corner_offset),
                     add(map_vector(m, hull.c), corner_offset));
}

DEVICE Hull hull_of_placed(PrimitiveVectors p, Matrix to_world, Vec3 origin)
{
    return hull_mapped(hull_of_primitive(p, broadcast(0.0f)), to_world,
                       sub(matrix_translation(to_world), origin));
}

/* The range of dot(axis, p) over the hull's points. */
DEVICE Interval hull_extent(const Hull *hull, Vec3 axis)
{
    Vec3 along = vec3(dot(axis, hull->a), dot(axis, hull->b), dot(axis, hull->c));
    if (hull->kind == HULL_TRIANGLE) {
        Interval corners = {min_component(along), max_component(along)};
        return corners;
    }
    float reach = fabsf(along.x) + fabsf(along.y) + fabsf(along.z);
    if (hull->kind == HULL_TUBE) {
        reach = length_any(vec3(along.x, along.y, 0.0f)) + fabsf(along.z);
    } else if (hull->kind != HULL_BOX) {
        reach = length_any(along);
    }
    float middle = dot(axis, hull->center);
    Interval extent = {middle - reach, middle + reach};
    return extent;
}

DEVICE Box hull_bounds(const Hull *hull)
{
    if (hull->kind == HULL_TRIANGLE) {
        return box_between(min3(hull->a, min3(hull->b, hull->c)),
                           max3(hull->a, max3(hull->b, hull->c)));
    }
    Interval x = hull_extent(hull, vec3(1.0f, 0.0f, 0.0f));
    Interval y = hull_extent(hull, vec3(0.0f, 1.0f, 0.0f));
    Interval z = hull_extent(hull, vec3(0.0f, 0.0f, 1.0f));
    return box_between(vec3(x.low, y.low, z.low), vec3(x.high, y.high, z.high));
}

/* Three vectors that span the hull: a triangle's edges, or the others' diameters. */
DEVICE Basis hull_edges(const Hull *hull)
{
    Basis edges = {sub(hull->b, hull->a), sub(hull->c, hull->b), sub(hull->a, hull->c)};
    Basis diameters = {scale(hull->a, 2.0f), scale(hull->b, 2.0f), scale(hull->c, 2.0f)};
    return hull->kind == HULL_TRIANGLE ? edges : diameters;
}
