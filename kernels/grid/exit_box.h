/* The last step of a grid's build. Each leaf's six faces take turns to move outward, for as long as
 * every leaf that they sweep lists nothing that this one does not. */
#pragma once

#include "kernels/grid/build.h"

/* Comparing longer lists would cost the build more than it saves the rays. */
enum { MAX_LIST_TO_GROW = 64 };

/* The points from `low` up to, but without, `high`. It may reach outside the lattice. */
typedef struct {
    int32_t low[3];
    int32_t high[3];
} LatticeBox;

DEVICE bool is_subset(const Grid *grid, List part, List whole)
{
    uint32_t w = 0;
    for (uint32_t p = 0; p < part.count; p++, w++) {
        if (part.count - p > whole.count - w) {
            return false;
        }
        uint32_t wanted = read_word(grid->lists + part.first + p);
        while (w + 1 < whole.count && read_word(grid->lists + whole.first + w) < wanted) {
            w++;
        }
        if (read_word(grid->lists + whole.first + w) != wanted) {
            return false;
        }
    }
    return true;
}

DEVICE uint32_t past_leaf(uint32_t coordinate, uint32_t shift)
{
    return ((coordinate >> shift) + 1) << shift;
}

/* Scans the slab like a page. Each row, and each sheet of rows, is as thick as its smallest leaf.
 */
DEVICE bool slab_adds_nothing(const Grid *grid, LatticePoint low, LatticePoint high, List list,
                              uint32_t lookups)
{
    LatticePoint p = low;
    uint32_t row_shift = LATTICE_BITS;
    uint32_t sheet_shift = LATTICE_BITS;
    for (; p.z < high.z; lookups--) {
        Leaf leaf = find_leaf(grid, p);
        if (lookups == 0 || !is_subset(grid, leaf_list(grid, leaf.cell), list)) {
            return false;
        }
        row_shift = min_word(row_shift, leaf.shift);
        sheet_shift = min_word(sheet_shift, leaf.shift);
        p.x = past_leaf(p.x, leaf.shift);
        if (p.x >= high.x) {
            p.x = low.x;
            p.y = past_leaf(p.y, row_shift);
            row_shift = LATTICE_BITS;
        }
        if (p.y >= high.y) {
            p.y = low.y;
            p.z = past_leaf(p.z, sheet_shift);
            sheet_shift = LATTICE_BITS;
        }
    }
    return true;
}

DEVICE uint32_t clip_coordinate(int32_t coordinate, float far)
{
    return coordinate < 0 ? 0 : min_word((uint32_t)coordinate, float_bits(far) & LATTICE_MASK);
}

/* No walk goes beyond the primitives' bounds, so what lies there need not be looked at. */
DEVICE LatticePoint clip_point(const Grid *grid, const int32_t p[3])
{
    Vec3 far = grid->lattice_bounds.high;
    LatticePoint clipped = {clip_coordinate(p[0], far.x), clip_coordinate(p[1], far.y),
                            clip_coordinate(p[2], far.z)};
    return clipped;
}

/* Moves one face of the box to `plane`, if it may go there. */
DEVICE bool move_face(const GridBuild *build, const Grid *grid, LatticeBox *box, uint32_t face,
                      int32_t plane, List list)
{
    uint32_t axis = face / 2;
    int32_t *moving = face % 2 == 0 ? &box->high[axis] : &box->low[axis];
    LatticeBox slab = *box;
    slab.low[axis] = face % 2 == 0 ? *moving : plane;
    slab.high[axis] = face % 2 == 0 ? plane : *moving;
    LatticePoint low = clip_point(grid, slab.low);
    LatticePoint high = clip_point(grid, slab.high);
    bool is_outside = low.x == high.x || low.y == high.y || low.z == high.z;
    if (!is_outside && !slab_adds_nothing(grid, low, high, list, build->max_exit_lookups)) {
        return false;
    }
    *moving = plane;
    return true;
}

DEVICE uint32_t exit_codes(const GridBuild *build, const Grid *grid, LatticePoint corner,
                           uint32_t shift, List list)
{
    int32_t side = 1 << shift;
    LatticeBox cell = {
        {(int32_t)corner.x, (int32_t)corner.y, (int32_t)corner.z},
        {(int32_t)corner.x + side, (int32_t)corner.y + side, (int32_t)corner.z + side}};
    LatticeBox box = cell;
    uint32_t codes = 0;
    uint32_t moving_faces = 0x3F;
    for (uint32_t code = 1; code <= build->max_exit_code && moving_faces != 0; code++) {
        int32_t distance = (int32_t)(minf(exit_distance(code, shift), 2.0f) / LATTICE_UNIT);
        for (uint32_t face = 0; face < 6; face++) {
            int32_t plane =
                face % 2 == 0 ? cell.low[face / 2] + distance : cell.high[face / 2] - distance;
            if ((moving_faces >> face & 1u) && move_face(build, grid, &box, face, plane, list)) {
                codes += 1u << 4 * face;
            } else {
                moving_faces &= ~(1u << face);
            }
        }
    }
    return codes;
}

/* For each cell of the whole batch. */
DEVICE void grow_exit_box(const GridBuild *build, uint32_t index)
{
    Cell cell = build->cells[index];
    build->finished_cells[index] = cell;
    if (is_divided(cell)) {
        return;
    }
    const Block *block = block_of_cell(build, index);
    const GridLayout *layout = build->layouts + block->grid;
    Grid grid = layout->grid;
    grid.cells = build->cells + layout->first_cell;
    grid.lists = build->lists;
    List list = leaf_list(&grid, cell);
    raise_to(build->longest_list, list.count);
    if (list.count <= MAX_LIST_TO_GROW) {
        LatticePoint corner = cell_corner(block, nth_cell(block->size, index - block->first_cell));
        build->finished_cells[index].count_and_codes |=
            exit_codes(build, &grid, corner, block->shift, list);
    }
}
