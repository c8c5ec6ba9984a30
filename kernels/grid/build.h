/* The steps that build a batch of grids, a level at a time; src/render/grid/build.c gives their
 * order. Each function is one thread's share of a step. No result depends on the threads' order, so
 * the grids are always the same. */
#pragma once

#include "kernels/grid/opened.h"
#include "kernels/grid/rasterize.h"
#include "kernels/sampling/hash.h"

/* What the build needs to know of a grid. */
typedef struct {
    Grid grid;   /* but for its cells and lists */
    Vec3 margin; /* on the lattice: cells count as this much larger, to cover a ray's rounding */
    uint32_t first_cell;
    uint32_t min_shift; /* smaller cells would be mostly margin */
} GridLayout;

/* A block of equal cells: a top grid, or the children of a divided cell. */
typedef struct {
    LatticePoint corner;
    uint32_t shift;    /* log2 of a cell's side */
    LatticePoint size; /* in cells */
    uint32_t first_cell;
    uint32_t grid;
    uint32_t item_count;
} Block;

/* What turns the ids in a GRID_OF_OPENED into primitives. */
typedef struct {
    const Instance *instances;
    const Primitive *const *primitives; /* for each geometry */
    uint32_t primitive_bits;
} OpenedItems;

/* Pairs of a place and an item, as two arrays. A pair of a cell and an item is a reference. */
typedef struct {
    uint32_t *places;
    uint32_t *items;
    uint32_t count;
} Pairs;

/* Two counts in one word, so that one scan adds up both. */
typedef uint64_t CountPair;

typedef struct {
    const GridLayout *layouts;
    OpenedItems opened;
    Cell *cells;
    uint32_t *lists;
    Block *blocks;
    uint32_t block_count;
    uint32_t list_words; /* in the levels above this one */
    uint32_t *longest_list;

    /* The level being built. */
    uint32_t first_cell;
    uint32_t cell_count;
    float density;             /* cells for each item, in a cell that is divided */
    uint32_t max_undivided;    /* a cell with no more items than this is a leaf */
    Pairs inherited;           /* (block, item); once placed, they make way for the next level's */
    uint64_t *first_reference; /* for each inherited pair */
    uint32_t count_stride;     /* above 1 when the references are only being estimated */
    Pairs placed;              /* (cell, item) */
    uint32_t *first_placed;    /* for each cell and one more, once `placed` is sorted */
    CountPair *new_cells;      /* for each cell: (blocks, cells) of the next level before it */
    CountPair *new_pairs;      /* for each cell: (inherited pairs, list words) before it */

    /* The exit boxes. */
    Cell *finished_cells;
    uint32_t max_exit_code;
    uint32_t max_exit_lookups;
} GridBuild;

enum { MAX_BLOCK_BITS = 4 }; /* sixteen cells a side */

DEVICE CountPair count_pair(uint32_t high, uint32_t low)
{
    return (CountPair)high << 32 | low;
}

DEVICE uint32_t high_count(CountPair pair)
{
    return (uint32_t)(pair >> 32);
}

DEVICE Vec3 point_vector(LatticePoint point)
{
    return vec3((float)point.x, (float)point.y, (float)point.z);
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

/* As seen from `origin`. */
DEVICE Hull hull_of_item(uint32_t content, const Primitive *items, OpenedItems opened, uint32_t id,
                         Vec3 origin)
{
    if (lists_obbs(content)) {
        return hull_of_obb(items[id], origin);
    }
    if (content == GRID_OF_PRIMITIVES) {
        return hull_of_primitive(primitive_read(items + id), origin);
    }
    const Instance *instance = opened.instances + opened_instance(id, opened.primitive_bits);
    const Primitive *primitive =
        opened.primitives[instance->geometry] + opened_primitive(id, opened.primitive_bits);
    return hull_of_placed(primitive_read(primitive), instance->to_world, origin);
}

DEVICE Matrix scaled_matrix(Matrix m, float factor)
{
    Matrix scaled = {vec4(scale(xyz(m.x), factor), 0.0f), vec4(scale(xyz(m.y), factor), 0.0f),
                     vec4(scale(xyz(m.z), factor), 0.0f)};
    return scaled;
}

/* Rasterizes an inherited pair's item into its block. */
DEVICE uint32_t rasterize_pair(const GridBuild *build, uint32_t pair, uint32_t *places)
{
    const Block *block = build->blocks + build->inherited.places[pair];
    const GridLayout *layout = build->layouts + block->grid;
    const Grid *grid = &layout->grid;
    Hull hull = hull_of_item(grid->content, grid->items, build->opened,
                             build->inherited.items[pair], matrix_translation(grid->to_lattice));
    if (hull.kind == HULL_NOTHING) {
        return 0;
    }
    float cells_per_unit = 1.0f / (float)(1u << block->shift);
    float cells_per_length = cells_per_unit / LATTICE_UNIT;
    Vec3 offset = add_scaled(broadcast(-0.5f), point_vector(block->corner), -cells_per_unit);
    hull = hull_mapped(hull, scaled_matrix(grid->to_lattice, cells_per_length), offset);
    Raster raster;
    raster_begin(&raster, hull, scale(layout->margin, cells_per_length), point_vector(block->size));
    return rasterize(&raster, block->size, block->first_cell - build->first_cell, places);
}

/* For each run of count_stride inherited pairs: the count of one of them. */
DEVICE void count_references(const GridBuild *build, uint32_t run)
{
    uint32_t pair = run * build->count_stride + hash_word(run) % build->count_stride;
    build->first_reference[run] = rasterize_pair(build, pair, NULL);
}

/* For each inherited pair, once the counts have been added up. */
DEVICE void place_references(const GridBuild *build, uint32_t pair)
{
    uint64_t first = build->first_reference[pair];
    uint32_t count = rasterize_pair(build, pair, build->placed.places + first);
    for (uint32_t i = 0; i < count; i++) {
        build->placed.items[first + i] = build->inherited.items[pair];
    }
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

/* Whether dividing has stopped helping: the block's items cross all of it, as sheets, and yet most
 * of them are in this one cell. So it is with nearly coincident surfaces. */
DEVICE bool has_stalled(const GridBuild *build, const Block *block, uint32_t count)
{
    uint32_t cells = block->size.x * block->size.y * block->size.z;
    const uint32_t *firsts = build->first_placed + (block->first_cell - build->first_cell);
    float cells_per_item = (float)(firsts[cells] - firsts[0]) / (float)block->item_count;
    return cells_per_item >= 12.0f && (float)count >= 0.9f * (float)block->item_count;
}

/* A cell of n items is divided at the power of two nearest to the cube root of n times the density.
 * Gives the power; 0 makes the cell a leaf. */
DEVICE uint32_t division_bits(const GridBuild *build, const Block *block, uint32_t count)
{
    if (count <= build->max_undivided || has_stalled(build, block, count)) {
        return 0;
    }
    const GridLayout *layout = build->layouts + block->grid;
    float wanted_cells = (float)count * build->density;
    uint32_t bits = 0;
    while (bits < MAX_BLOCK_BITS && block->shift - bits > layout->min_shift &&
           wanted_cells > 2.83f * (float)(1u << 3 * bits)) {
        bits++;
    }
    return bits;
}

/* For each cell of the level. */
DEVICE void plan_cell(const GridBuild *build, uint32_t cell)
{
    uint32_t count = placed_count(build, cell);
    uint32_t bits = 0;
    if (count > build->max_undivided) {
        bits = division_bits(build, block_of_cell(build, build->first_cell + cell), count);
    }
    uint32_t list_words = count + (count >= CELL_LONG_LIST ? 1 : 0);
    build->new_cells[cell] = bits > 0 ? count_pair(1, 1u << 3 * bits) : 0;
    build->new_pairs[cell] = bits > 0 ? count_pair(count, 0) : count_pair(0, list_words);
}

DEVICE void write_leaf(const GridBuild *build, uint32_t cell, uint32_t count)
{
    Cell leaf = {build->list_words + (uint32_t)build->new_pairs[cell],
                 min_word(count, CELL_LONG_LIST) << CELL_COUNT_SHIFT};
    build->cells[build->first_cell + cell] = leaf;
    if (count >= CELL_LONG_LIST) {
        build->lists[leaf.first] = count;
    }
}

/* For each cell of the level, once the plans have been added up. */
DEVICE void write_cell(const GridBuild *build, uint32_t cell)
{
    uint32_t count = placed_count(build, cell);
    if (build->new_cells[cell + 1] == build->new_cells[cell]) {
        write_leaf(build, cell, count);
        return;
    }
    uint32_t index = build->first_cell + cell;
    const Block *block = block_of_cell(build, index);
    uint32_t bits = division_bits(build, block, count);
    Block children = {cell_corner(block, nth_cell(block->size, index - block->first_cell)),
                      block->shift - bits,
                      {1u << bits, 1u << bits, 1u << bits},
                      build->first_cell + build->cell_count + (uint32_t)build->new_cells[cell],
                      block->grid,
                      count};
    Cell divided = {children.first_cell - build->layouts[block->grid].first_cell,
                    (uint32_t)CELL_DIVIDED << CELL_COUNT_SHIFT | bits};
    build->blocks[build->block_count + high_count(build->new_cells[cell])] = children;
    build->cells[index] = divided;
}

/* For each placed pair: it joins its leaf's list, or is handed down to the cell's children. */
DEVICE void file_pair(const GridBuild *build, uint32_t pair)
{
    uint32_t place = build->placed.places[pair];
    uint32_t rank = pair - build->first_placed[place];
    Cell cell = build->cells[build->first_cell + place];
    if (cell_count(cell) == CELL_DIVIDED) {
        uint32_t slot = high_count(build->new_pairs[place]) + rank;
        build->inherited.places[slot] = build->block_count + high_count(build->new_cells[place]);
        build->inherited.items[slot] = build->placed.items[pair];
    } else {
        uint32_t length_words = cell_count(cell) == CELL_LONG_LIST ? 1 : 0;
        build->lists[cell.first + length_words + rank] = build->placed.items[pair];
    }
}
