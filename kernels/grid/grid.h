/* Uniform grids nested in the cells of a uniform grid.
 *
 * A linear map, which may turn and stretch, takes a grid's contents into [1, 2)^3, where a float's
 * 23 mantissa bits are integer lattice coordinates. Every cell is a cube whose side is a power of
 * two on that lattice, so finding a cell takes shifts and masks. The top grid has any number of
 * cells a side; a divided cell has 2, 4, 8 or 16.
 *
 * Each leaf has a sorted list of the items that touch it, and an exit box: a larger box around it
 * that touches no others. A ray that has tested the list can leap to that box's far side. The idea
 * is from Perard-Gayot et al., "GPU Ray Tracing using Irregular Grids", 2017. */
#pragma once

#include "kernels/geometry/primitive.h"
#include "kernels/math/matrix.h"

enum { LATTICE_BITS = 23, LATTICE_MASK = (1 << LATTICE_BITS) - 1 };

#define LATTICE_UNIT ULP

typedef struct {
    uint32_t x, y, z;
} LatticePoint;

typedef struct ALIGNED(8) {
    uint32_t
        first; /* of its children among its grid's cells, or of a leaf's list among the lists */
    /* A count in the top byte. Below it a leaf has its six exit codes, and a divided cell the log2
     * of its children a side. */
    uint32_t count_and_codes;
} Cell;

enum {
    CELL_COUNT_SHIFT = 24,
    CELL_LONG_LIST = 254, /* as a count: the list's first word is its length */
    CELL_DIVIDED = 255,   /* as a count */
};

/* What the ids in a grid's lists stand for. */
typedef enum {
    GRID_OF_PRIMITIVES,
    GRID_OF_OPENED,    /* primitives of many instances: see kernels/grid/opened.h */
    GRID_OF_INSTANCES, /* by their OBBs */
    GRID_OF_GRIDS,     /* by their OBBs too: grids of primitives, in this one's space */
} GridContent;

/* A geometry may have several grids. They are threaded on a tree of boxes, which needs no stack: a
 * ray that enters `bounds` goes on to `next`, and one that misses goes to `skip`. */
typedef struct ALIGNED(16) {
    const Cell *cells; /* the top grid's come first; NULL in a node that only bounds others */
    const uint32_t *lists;
    uint32_t top_shift;
    uint32_t top_width;
    uint32_t top_height;
    uint32_t content;
    const Primitive *items; /* primitives or OBBs, by id */
    uint32_t next;          /* among the scene's grids, as are the next two; or NONE */
    uint32_t skip;
    Box bounds;           /* its cluster's, with room to spare: see kernels/grid/approach.h */
    uint32_t first_child; /* the grid whose id is 0, in a GRID_OF_GRIDS */
    Matrix to_lattice;    /* its translation is the point at (1, 1, 1), subtracted first */
    Box lattice_bounds;   /* of the items */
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

DEVICE bool lists_obbs(uint32_t content)
{
    return content >= GRID_OF_INSTANCES;
}

DEVICE Vec3 to_lattice(const Grid *grid, Vec3 point)
{
    Vec3 offset = sub(point, matrix_translation(grid->to_lattice));
    return add(map_vector(grid->to_lattice, offset), broadcast(1.0f));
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
