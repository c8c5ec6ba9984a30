/* Conservative rasterization: the cells of a block that a hull touches.
 *
 * The separating axes are those of Akenine-Moller, "Fast 3D Triangle-Box Overlap Testing", 2001.
 * Each confines a cell's centre to a slab, which is solved for a range of cells instead of being
 * tested cell by cell. So a diagonal sliver costs its length, and not the volume of its bounds.
 *
 * Lengths here are in cells, and a cell's centre has whole coordinates. */
#pragma once

#include "kernels/grid/grid.h"
#include "kernels/grid/hull.h"

/* The points whose z + slope.x x + slope.y y is within the interval. */
typedef struct {
    Vec2 slope;
    Interval range;
} Slab;

enum { ROW_SLABS = 3, MAX_COLUMN_SLABS = 9 };

typedef struct {
    Hull hull;
    Vec3 half_cell; /* with the margin */
    Box cells;      /* whole numbers: the first and last that its bounds touch */
    uint32_t row_slab_count;
    uint32_t column_slab_count;
    Slab row_slabs[ROW_SLABS];           /* these confine y, given x; y takes the place of z */
    Slab column_slabs[MAX_COLUMN_SLABS]; /* these confine z, given x and y */
    bool is_hollow;
    Matrix to_unit; /* for a hollow one: to where it is the unit sphere or cylinder */
} Raster;

/* Scales the axis so that its z is 1. Any axis is valid, so one with too little z is tilted. */
DEVICE Vec3 with_unit_z(Vec3 axis)
{
    float least = maxf(1e-7f * max_component(abs3(axis)), 1e-36f);
    float per_z = copysignf(1.0f / maxf(fabsf(axis.z), least), axis.z);
    return vec3(axis.x * per_z, axis.y * per_z, 1.0f);
}

DEVICE Interval center_range(const Raster *raster, Vec3 axis)
{
    Interval extent = hull_extent(&raster->hull, axis);
    float reach = dot(abs3(axis), raster->half_cell);
    Interval range = {extent.low - reach, extent.high + reach};
    return range;
}

DEVICE void add_column_slab(Raster *raster, Vec3 normal)
{
    Vec3 axis = with_unit_z(normal);
    Slab slab = {vec2(axis.x, axis.y), center_range(raster, axis)};
    raster->column_slabs[raster->column_slab_count++] = slab;
}

DEVICE void add_edge_slabs(Raster *raster, Vec3 edge)
{
    float slope = with_unit_z(vec3(-edge.y, 0.0f, edge.x)).x;
    Slab slab = {vec2(slope, 0.0f), center_range(raster, vec3(slope, 1.0f, 0.0f))};
    raster->row_slabs[raster->row_slab_count++] = slab;
    add_column_slab(raster, vec3(0.0f, -edge.z, edge.y));
    add_column_slab(raster, vec3(edge.z, 0.0f, -edge.x));
}

DEVICE void add_slabs(Raster *raster)
{
    HullKind kind = raster->hull.kind;
    Basis edges = hull_edges(&raster->hull);
    if (kind != HULL_ELLIPSOID) {
        add_column_slab(raster, cross(edges.x, edges.y));
    }
    if (kind == HULL_BOX) {
        add_column_slab(raster, cross(edges.y, edges.z));
        add_column_slab(raster, cross(edges.z, edges.x));
    }
    if (kind == HULL_TRIANGLE || kind == HULL_BOX) {
        add_edge_slabs(raster, edges.x);
        add_edge_slabs(raster, edges.y);
    }
    if (kind != HULL_ELLIPSOID && kind != HULL_DISK) {
        add_edge_slabs(raster, edges.z);
    }
}

DEVICE Matrix map_to_unit_shape(const Hull *hull)
{
    float per_volume = 1.0f / dot(hull->a, cross(hull->b, hull->c));
    float z_scale = hull->kind == HULL_TUBE ? 0.0f : per_volume;
    Matrix to_unit = {vec4(scale(cross(hull->b, hull->c), per_volume), 0.0f),
                      vec4(scale(cross(hull->c, hull->a), per_volume), 0.0f),
                      vec4(scale(cross(hull->a, hull->b), z_scale), 0.0f)};
    return to_unit;
}

/* Only the shell counts: a cell that is wholly inside does not touch it. A NaN, from a shape far
 * smaller than a cell, keeps the cell. */
DEVICE bool misses_shell(const Raster *raster, Vec3 cell)
{
    Vec3 center = abs3(map_vector(raster->to_unit, sub(cell, raster->hull.center)));
    Vec3 reach = map_magnitudes(raster->to_unit, raster->half_cell);
    Vec3 nearest = max3(sub(center, reach), broadcast(0.0f));
    return length(nearest) > 1.0f + 8.0f * ULP || length(add(center, reach)) < 1.0f - 8.0f * ULP;
}

DEVICE Vec3 floor3(Vec3 v)
{
    return vec3(floorf(v.x), floorf(v.y), floorf(v.z));
}

/* `margin` is in cells, and `size` is the block's. */
DEVICE void raster_begin(Raster *raster, Hull hull, Vec3 margin, Vec3 size)
{
    Box bounds = hull_bounds(&hull);
    raster->hull = hull;
    raster->half_cell = add(margin, broadcast(0.5f));
    raster->cells.low = max3(negate(floor3(sub(raster->half_cell, bounds.low))), broadcast(0.0f));
    raster->cells.high =
        min3(floor3(add(bounds.high, raster->half_cell)), sub(size, broadcast(1.0f)));
    raster->row_slab_count = 0;
    raster->column_slab_count = 0;
    /* A hull within one row of cells touches all that its bounds do. */
    Box unclipped = {floor3(add(bounds.low, broadcast(0.5f))),
                     floor3(add(bounds.high, broadcast(0.5f)))};
    Vec3 spans = min3(box_size(unclipped), broadcast(1.0f));
    bool is_in_one_row = spans.x + spans.y + spans.z <= 1.0f;
    raster->is_hollow = !is_in_one_row && (hull.kind == HULL_ELLIPSOID || hull.kind == HULL_TUBE);
    if (!is_in_one_row) {
        add_slabs(raster);
    }
    if (raster->is_hollow) {
        raster->to_unit = map_to_unit_shape(&hull);
    }
}

/* Narrows a range of whole numbers to those within the slabs. */
DEVICE Interval within_slabs(const Slab *slabs, uint32_t count, float x, float y, Interval range)
{
    for (uint32_t i = 0; i < count; i++) {
        float offset = fmaf(slabs[i].slope.x, x, slabs[i].slope.y * y);
        range.low = maxf(slabs[i].range.low - offset, range.low);
        range.high = minf(slabs[i].range.high - offset, range.high);
    }
    Interval whole = {ceilf(range.low), floorf(range.high)};
    return whole;
}

DEVICE uint32_t whole_count(Interval range)
{
    return range.low <= range.high ? (uint32_t)(range.high - range.low) + 1 : 0;
}

/* Gives how many cells the hull touches. Unless `places` is NULL, it gets their numbers, which
 * count along x first, and start from `first_place`. */
DEVICE uint32_t rasterize(const Raster *raster, LatticePoint size, uint32_t first_place,
                          uint32_t *places)
{
    Box cells = raster->cells;
    Interval xs = {cells.low.x, cells.high.x};
    Interval all_ys = {cells.low.y, cells.high.y};
    Interval all_zs = {cells.low.z, cells.high.z};
    uint32_t count = 0;
    for (uint32_t i = 0; i < whole_count(xs); i++) {
        float x = xs.low + (float)i;
        Interval ys = within_slabs(raster->row_slabs, raster->row_slab_count, x, 0.0f, all_ys);
        for (uint32_t j = 0; j < whole_count(ys); j++) {
            float y = ys.low + (float)j;
            Interval zs =
                within_slabs(raster->column_slabs, raster->column_slab_count, x, y, all_zs);
            if (!places && !raster->is_hollow) {
                count += whole_count(zs);
                continue;
            }
            for (uint32_t k = 0; k < whole_count(zs); k++) {
                float z = zs.low + (float)k;
                if (raster->is_hollow && misses_shell(raster, vec3(x, y, z))) {
                    continue;
                }
                if (places) {
                    uint32_t row = (uint32_t)z * size.y + (uint32_t)y;
                    places[count] = first_place + row * size.x + (uint32_t)x;
                }
                count++;
            }
        }
    }
    return count;
}
