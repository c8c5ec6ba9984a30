/* Uniform grids nested in the cells of a uniform grid.
 *
 * A geometry's box is mapped into [1, 2)^3, where a float's 23 mantissa bits are integer lattice
 * coordinates. Every cell is a cube whose side is a power of two on that lattice, so finding a cell
 * takes shifts and masks. The top grid has any number of cells a side; a divided cell has 2, 4, 8
 * or 16.
 *
 * Each leaf has a sorted list of the primitives that touch it, and an exit box: a larger box around
 * it that touches no others. A ray that has tested the list can leap to that box's far side. The
 * idea is from Perard-Gayot et al., "GPU Ray Tracing using Irregular Grids", 2017. */
#pragma once

#include "kernels/math/box.h"

enum {
    LATTICE_BITS = 23,
    LATTICE_MASK = (1 << LATTICE_BITS) - 1,
    /* Primitives keep this many units from the grid's sides, so no rounding leads out of it. */
    LATTICE_PADDING = 64,
};

#define LATTICE_UNIT ULP

typedef struct {
    uint32_t x, y, z;
} LatticePoint;

typedef struct ALIGNED(8) {
    uint32_t first; /* of its children among the cells, or of a leaf's list among the lists */
    /* A count in the top byte. Below it a leaf has its six exit codes, and a divided cell the log2
     * of its children a side. */
    uint32_t count_and_codes;
} Cell;

enum {
    CELL_COUNT_SHIFT = 24,
    CELL_LONG_LIST = 254, /* as a count: the list's first word is its length */
    CELL_DIVIDED = 255,   /* as a count */
};

typedef struct ALIGNED(16) {
    const Cell *cells; /* the top grid's come first; NULL if there is nothing in the grid */
    const uint32_t *lists;
    uint32_t top_shift;
    uint32_t top_width;
    uint32_t top_height;
    float scale; /* lattice lengths in one of the geometry's */
    Vec3 corner; /* this point is (1, 1, 1) on the lattice */
    Vec3 far;    /* the primitives lie between the padding and this point of the lattice */
} Grid;

/* A run of a grid's lists. */
typedef struct {
    uint32_t first;
    uint32_t count;
} List;

typedef struct {
    Cell cell;
    uint32_t shift; /* log2 of its side */
} Leaf;

DEVICE Box lattice_bounds(const Grid *grid)
{
    return box_between(broadcast(1.0f + 0.75f * LATTICE_PADDING * LATTICE_UNIT), grid->far);
}

DEVICE Vec3 to_lattice(const Grid *grid, Vec3 point)
{
    return add_scaled(broadcast(1.0f), sub(point, grid->corner), grid->scale);
}

DEVICE uint32_t cell_count(Cell cell)
{
    return cell.count_and_codes >> CELL_COUNT_SHIFT;
}

DEVICE bool is_divided(Cell cell)
{
    return cell_count(cell) == CELL_DIVIDED;
}

/* top_cell and child_cell: the cell on the way to a point's leaf, which may yet be divided. */
DEVICE Leaf top_cell(const Grid *grid, LatticePoint p)
{
    uint32_t shift = grid->top_shift;
    uint32_t row = (p.z >> shift) * grid->top_height + (p.y >> shift);
    Leaf top = {read_aligned(grid->cells + (row * grid->top_width + (p.x >> shift))), shift};
    return top;
}

DEVICE Leaf child_cell(const Grid *grid, Leaf parent, LatticePoint p)
{
    uint32_t bits = parent.cell.count_and_codes & 7u;
    uint32_t mask = (1u << bits) - 1u;
    uint32_t shift = parent.shift - bits;
    uint32_t row = (p.z >> shift & mask) << bits | (p.y >> shift & mask);
    uint32_t index = parent.cell.first + (row << bits | (p.x >> shift & mask));
    Leaf child = {read_aligned(grid->cells + index), shift};
    return child;
}

DEVICE Leaf find_leaf(const Grid *grid, LatticePoint p)
{
    Leaf leaf = top_cell(grid, p);
    while (is_divided(leaf.cell)) {
        leaf = child_cell(grid, leaf, p);
    }
    return leaf;
}

DEVICE List leaf_list(const Grid *grid, Cell cell)
{
    List list = {cell.first, cell_count(cell)};
    if (list.count == CELL_LONG_LIST) {
        list.count = read_word(grid->lists + list.first);
        list.first++;
    }
    return list;
}

/* Exit codes have four bits each, in the order +x, -x, +y, -y, +z, -z. A code says how far that
 * face of the exit box is from the cell's opposite face: 1, 1.5, 2, 3, 4, 6, 8... sides. Those are
 * the floats with one mantissa bit, so the code is simply added to the bits of the side's length.
 */
DEVICE float exit_distance(uint32_t code, uint32_t shift)
{
    return bits_float(float_bits(LATTICE_UNIT) + (shift << 23) + (code << 22));
}
