/* The steps that build a grid, a level at a time; src/render/grid/build.c gives their order. Each
 * function is one thread's share of a step. Nothing is atomic, so the grid is always the same. */
#pragma once

#include "kernels/grid/overlap.h"

/* A block of equal cells: the top grid, or the children of a divided cell. */
typedef struct {
    LatticePoint corner;
    uint32_t shift;    /* log2 of a cell's side */
    LatticePoint size; /* in cells */
    uint32_t first_cell;
} Block;

/* Pairs of a place and a primitive, as two arrays. */
typedef struct {
    uint32_t *places;
    uint32_t *primitives;
    uint32_t count;
} Pairs;

/* Two counts in one word, so that one scan adds up both. */
typedef uint64_t CountPair;

typedef struct {
    Grid grid;
    const Primitive *primitives;
    Cell *cells;
    uint32_t *lists;
    Block *blocks;
    uint32_t block_count;
    uint32_t list_words; /* in the levels above this one */

    /* The level being built. */
    uint32_t depth;
    uint32_t first_cell;
    uint32_t cell_count;
    float density;   /* cells for each primitive, in a cell that is divided */
    Pairs inherited; /* (block, primitive); once placed, they make way for the next level's */
    uint64_t *first_candidate; /* for each inherited pair */
    Pairs placed;              /* (cell, primitive); cell_count stands for no cell */
    uint32_t *first_placed;    /* for each cell and one more, once `placed` is sorted */
    CountPair *new_cells;      /* for each cell: (blocks, cells) of the next level before it */
    CountPair *new_pairs;      /* for each cell: (inherited pairs, list words) before it */

    /* The exit boxes. */
    Cell *finished_cells;
    uint32_t max_exit_code;
    uint32_t max_exit_lookups;
} GridBuild;

enum {
    MAX_BLOCK_BITS = 4,      /* sixteen cells a side */
    MIN_CELL_SHIFT = 4,      /* smaller cells would be mostly margin */
    MAX_UNDIVIDED_LIST = 12, /* below the top grid, whose cells are divided if they hold anything */
};

DEVICE CountPair count_pair(uint32_t high, uint32_t low)
{
    return (CountPair)high << 32 | low;
}

DEVICE uint32_t high_count(CountPair pair)
{
    return (uint32_t)(pair >> 32);
}

/* A box of a block's cells. */
typedef struct {
    LatticePoint first;
    LatticePoint size;
} CellRange;

/* The cell of a block's row that holds this coordinate, or the nearest one. */
DEVICE uint32_t cell_along(float coordinate, uint32_t corner, uint32_t shift, uint32_t size)
{
    float units = floorf(coordinate * (1.0f / LATTICE_UNIT)) - (float)corner;
    return min_word((uint32_t)clampf(units, 0.0f, (float)LATTICE_MASK) >> shift, size - 1);
}

DEVICE LatticePoint cell_holding(const Block *block, Vec3 p)
{
    LatticePoint cell = {cell_along(p.x, block->corner.x, block->shift, block->size.x),
                         cell_along(p.y, block->corner.y, block->shift, block->size.y),
                         cell_along(p.z, block->corner.z, block->shift, block->size.z)};
    return cell;
}

/* The cells that the primitive's bounds touch. */
DEVICE CellRange candidate_cells(const Grid *grid, const Block *block, PrimitiveVectors p)
{
    Box bounds = primitive_bounds(p);
    Vec3 margin = broadcast(CELL_MARGIN);
    LatticePoint low = cell_holding(block, sub(from_grid_corner(grid, bounds.low), margin));
    LatticePoint high = cell_holding(block, add(from_grid_corner(grid, bounds.high), margin));
    CellRange range = {low, {high.x - low.x + 1, high.y - low.y + 1, high.z - low.z + 1}};
    return range;
}

DEVICE LatticePoint nth_cell(LatticePoint size, uint32_t n)
{
    LatticePoint cell = {n % size.x, n / size.x % size.y, n / size.x / size.y};
    return cell;
}

DEVICE LatticePoint cell_corner(const Block *block, LatticePoint cell)
{
    LatticePoint corner = {block->corner.x + (cell.x << block->shift),
                           block->corner.y + (cell.y << block->shift),
                           block->corner.z + (cell.z << block->shift)};
    return corner;
}

DEVICE const Block *block_of_cell(const GridBuild *build, uint32_t cell)
{
    uint32_t low = 0;
    for (uint32_t high = build->block_count; high - low > 1;) {
        uint32_t middle = low + (high - low) / 2;
        bool is_past = build->blocks[middle].first_cell > cell;
        low = is_past ? low : middle;
        high = is_past ? middle : high;
    }
    return build->blocks + low;
}

DEVICE uint32_t pair_of_candidate(const GridBuild *build, uint32_t candidate)
{
    uint32_t low = 0;
    for (uint32_t high = build->inherited.count; high - low > 1;) {
        uint32_t middle = low + (high - low) / 2;
        bool is_past = build->first_candidate[middle] > candidate;
        low = is_past ? low : middle;
        high = is_past ? middle : high;
    }
    return low;
}

/* For each inherited pair. */
DEVICE void count_candidates(const GridBuild *build, uint32_t pair)
{
    const Block *block = build->blocks + build->inherited.places[pair];
    PrimitiveVectors p = primitive_read(build->primitives + build->inherited.primitives[pair]);
    LatticePoint size = candidate_cells(&build->grid, block, p).size;
    build->first_candidate[pair] = (uint64_t)size.x * size.y * size.z;
}

/* For each candidate, so that a triangle which spans the scene does not hold up one thread. */
DEVICE void place_candidate(const GridBuild *build, uint32_t candidate)
{
    uint32_t pair = pair_of_candidate(build, candidate);
    uint32_t id = build->inherited.primitives[pair];
    const Block *block = build->blocks + build->inherited.places[pair];
    PrimitiveVectors p = primitive_read(build->primitives + id);
    CellRange range = candidate_cells(&build->grid, block, p);
    LatticePoint step = nth_cell(range.size, candidate - (uint32_t)build->first_candidate[pair]);
    LatticePoint cell = {range.first.x + step.x, range.first.y + step.y, range.first.z + step.z};

    LatticePoint corner = cell_corner(block, cell);
    float side = (float)(1u << block->shift) * LATTICE_UNIT;
    Vec3 center = add_scaled(broadcast(0.5f * side),
                             vec3((float)corner.x, (float)corner.y, (float)corner.z), LATTICE_UNIT);
    uint32_t within_block = (cell.z * block->size.y + cell.y) * block->size.x + cell.x;
    uint32_t place = block->first_cell - build->first_cell + within_block;
    bool touches = primitive_touches_cell(&build->grid, p, center, side);
    build->placed.places[candidate] = touches ? place : build->cell_count;
    build->placed.primitives[candidate] = id;
}

/* For each cell of the level, and one more. */
DEVICE void find_first_placed(const GridBuild *build, uint32_t cell)
{
    uint32_t low = 0;
    for (uint32_t high = build->placed.count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        bool is_before = build->placed.places[middle] < cell;
        low = is_before ? middle + 1 : low;
        high = is_before ? high : middle;
    }
    build->first_placed[cell] = low;
}

DEVICE uint32_t placed_count(const GridBuild *build, uint32_t cell)
{
    return build->first_placed[cell + 1] - build->first_placed[cell];
}

/* A cell of n primitives is divided at the power of two nearest to the cube root of n times the
 * density. Gives the power; 0 makes the cell a leaf. */
DEVICE uint32_t division_bits(const GridBuild *build, uint32_t count, uint32_t shift)
{
    if (build->depth > 0 && count <= MAX_UNDIVIDED_LIST) {
        return 0;
    }
    float wanted_cells = (float)count * build->density;
    uint32_t bits = 0;
    while (bits < MAX_BLOCK_BITS && shift - bits > MIN_CELL_SHIFT &&
           wanted_cells > 2.83f * (float)(1u << 3 * bits)) {
        bits++;
    }
    return bits;
}

/* For each cell of the level. */
DEVICE void plan_cell(const GridBuild *build, uint32_t cell)
{
    uint32_t count = placed_count(build, cell);
    uint32_t shift = block_of_cell(build, build->first_cell + cell)->shift;
    uint32_t bits = division_bits(build, count, shift);
    uint32_t list_words = count + (count >= CELL_LONG_LIST ? 1 : 0);
    build->new_cells[cell] = bits > 0 ? count_pair(1, 1u << 3 * bits) : 0;
    build->new_pairs[cell] = bits > 0 ? count_pair(count, 0) : count_pair(0, list_words);
}

/* For each cell of the level, once the plans have been added up. */
DEVICE void write_cell(const GridBuild *build, uint32_t cell)
{
    uint32_t index = build->first_cell + cell;
    const Block *block = block_of_cell(build, index);
    uint32_t count = placed_count(build, cell);
    uint32_t bits = division_bits(build, count, block->shift);
    if (bits == 0) {
        Cell leaf = {build->list_words + (uint32_t)build->new_pairs[cell],
                     min_word(count, CELL_LONG_LIST) << CELL_COUNT_SHIFT};
        build->cells[index] = leaf;
        if (count >= CELL_LONG_LIST) {
            build->lists[leaf.first] = count;
        }
        return;
    }
    Block children = {cell_corner(block, nth_cell(block->size, index - block->first_cell)),
                      block->shift - bits,
                      {1u << bits, 1u << bits, 1u << bits},
                      build->first_cell + build->cell_count + (uint32_t)build->new_cells[cell]};
    Cell divided = {children.first_cell, (uint32_t)CELL_DIVIDED << CELL_COUNT_SHIFT | bits};
    build->blocks[build->block_count + high_count(build->new_cells[cell])] = children;
    build->cells[index] = divided;
}

/* For each placed pair: it joins its leaf's list, or is handed down to the cell's children. */
DEVICE void file_pair(const GridBuild *build, uint32_t pair)
{
    uint32_t place = build->placed.places[pair];
    if (place == build->cell_count) {
        return;
    }
    uint32_t rank = pair - build->first_placed[place];
    Cell cell = build->cells[build->first_cell + place];
    if (cell_count(cell) == CELL_DIVIDED) {
        uint32_t slot = high_count(build->new_pairs[place]) + rank;
        build->inherited.places[slot] = build->block_count + high_count(build->new_cells[place]);
        build->inherited.primitives[slot] = build->placed.primitives[pair];
    } else {
        uint32_t length_words = cell_count(cell) == CELL_LONG_LIST ? 1 : 0;
        build->lists[cell.first + length_words + rank] = build->placed.primitives[pair];
    }
}
