/* The bounds are cut into coarse cells, and those into fine ones, which are about the smallest that
 * the lattice allows. A fine cell is dense if many small items have their centres in it, and a
 * coarse one if a fair share of its small items are in dense fine ones. A group is the items in
 * neighbouring dense coarse cells, but for the large ones. */
#include "src/render/grid/partition/dense.h"

#include "src/base/map.h"

enum {
    COARSE_BITS = 6,
    COARSE_SIDE = 1 << COARSE_BITS,
    COARSE_CELLS = 1 << 3 * COARSE_BITS,
    GROUP_REACH = 7, /* in coarse cells, from the group's first */
    DENSE_COUNT = 64,
    DENSE_SHARE = 8, /* one in this many */
    SAMPLE_STRIDE = 4,
    SMALL_SIZE = 8, /* in fine cells */
    LARGE_SIZE = 32,
};

/* A group's label is its index plus FIRST_GROUP. */
enum { SPARSE, DENSE, FIRST_GROUP };

typedef struct {
    const Items *items;
    Vec3 corner;
    uint32_t fine_bits;
    float fine_side;
    uint32_t *coarse_labels; /* NULL if no cell is dense */
} DenseSearch;

/* An instance's own detail is finer than its OBB, and its margin is wider than a primitive's. */
static uint32_t fine_bits_for(GridContent content)
{
    return lists_obbs(content) ? 12 : 18;
}

static LatticePoint fine_cell(const DenseSearch *search, Box bounds)
{
    Vec3 p = scale(sub(box_center(bounds), search->corner), 1.0f / search->fine_side);
    p = min3(max3(p, broadcast(0.0f)), broadcast((float)((1u << search->fine_bits) - 1)));
    return (LatticePoint){(uint32_t)p.x, (uint32_t)p.y, (uint32_t)p.z};
}

static uint32_t coarse_index(LatticePoint cell)
{
    return (cell.z * COARSE_SIDE + cell.y) * COARSE_SIDE + cell.x;
}

static uint32_t coarse_cell(const DenseSearch *search, LatticePoint fine)
{
    uint32_t shift = search->fine_bits - COARSE_BITS;
    return coarse_index((LatticePoint){fine.x >> shift, fine.y >> shift, fine.z >> shift});
}

static bool is_within(Box bounds, float size)
{
    return !box_is_empty(bounds) && max_component(box_size(bounds)) <= size;
}

typedef struct {
    LatticePoint cell;
    uint32_t count;
} FineCell;

typedef ARRAY(FineCell) FineCells;

/* Those that hold small items, by a sample. */
static FineCells count_small_items(const DenseSearch *search, Members members)
{
    FineCells cells = {0};
    Map indices = {0};
    uint32_t size = members.count / SAMPLE_STRIDE;
    for (uint32_t i = 0; i < size; i++) {
        Box bounds = item_bounds(search->items, sample_member(members, i, size));
        if (!is_within(bounds, SMALL_SIZE * search->fine_side)) {
            continue;
        }
        LatticePoint cell = fine_cell(search, bounds);
        uint32_t index = (uint32_t)cells.count;
        if (!map_find(&indices, &cell, sizeof cell, &index)) {
            map_put(&indices, &cell, sizeof cell, index);
            array_push(&cells, (FineCell){cell, 0});
        }
        cells.items[index].count += SAMPLE_STRIDE;
    }
    map_free(&indices);
    return cells;
}

static bool has_dense_cell(const FineCells *cells)
{
    for (size_t i = 0; i < cells->count; i++) {
        if (cells->items[i].count >= DENSE_COUNT) {
            return true;
        }
    }
    return false;
}

static uint32_t *label_dense_cells(const DenseSearch *search, const FineCells *cells)
{
    int64_t *surpluses = allocate(COARSE_CELLS, sizeof *surpluses);
    for (size_t i = 0; i < cells->count; i++) {
        FineCell fine = cells->items[i];
        int64_t weight = fine.count >= DENSE_COUNT ? DENSE_SHARE - 1 : -1;
        surpluses[coarse_cell(search, fine.cell)] += weight * fine.count;
    }
    uint32_t *labels = allocate(COARSE_CELLS, sizeof *labels);
    for (uint32_t i = 0; i < COARSE_CELLS; i++) {
        labels[i] = surpluses[i] > 0 ? DENSE : SPARSE;
    }
    release(surpluses);
    return labels;
}

static bool is_in_reach(uint32_t coordinate, uint32_t first)
{
    return coordinate < COARSE_SIDE && abs((int)coordinate - (int)first) <= GROUP_REACH;
}

/* A flood fill. */
static void label_group(uint32_t *labels, LatticePoint first, uint32_t label)
{
    ARRAY(LatticePoint) frontier = {0};
    labels[coarse_index(first)] = label;
    array_push(&frontier, first);
    while (frontier.count > 0) {
        LatticePoint cell = frontier.items[--frontier.count];
        for (uint32_t i = 0; i < 27; i++) {
            LatticePoint step = nth_cell((LatticePoint){3, 3, 3}, i);
            LatticePoint next = {cell.x + step.x - 1, cell.y + step.y - 1, cell.z + step.z - 1};
            if (is_in_reach(next.x, first.x) && is_in_reach(next.y, first.y) &&
                is_in_reach(next.z, first.z) && labels[coarse_index(next)] == DENSE) {
                labels[coarse_index(next)] = label;
                array_push(&frontier, next);
            }
        }
    }
    array_free(&frontier);
}

/* Gives the number of groups. */
static uint32_t label_groups(uint32_t *labels)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < COARSE_CELLS; i++) {
        if (labels[i] == DENSE) {
            LatticePoint cell = nth_cell((LatticePoint){COARSE_SIDE, COARSE_SIDE, COARSE_SIDE}, i);
            label_group(labels, cell, FIRST_GROUP + count++);
        }
    }
    return count;
}

static Members move_groups_to_front(const DenseSearch *search, Members members, DenseGroups *groups)
{
    uint32_t group_count = label_groups(search->coarse_labels);
    uint32_t *labels = allocate(members.count, sizeof *labels);
    for (uint32_t i = 0; i < members.count; i++) {
        Box bounds = item_bounds(search->items, members.ids[i]);
        uint32_t label = SPARSE;
        if (is_within(bounds, LARGE_SIZE * search->fine_side)) {
            label = search->coarse_labels[coarse_cell(search, fine_cell(search, bounds))];
        }
        labels[i] = label == SPARSE ? NONE : label - FIRST_GROUP;
    }
    MemberGroups grouped = {0};
    Members rest = split_by_label(members, labels, group_count, &grouped);
    for (size_t i = 0; i < grouped.count; i++) {
        Members group = grouped.items[i];
        array_push(groups, (DenseGroup){group, members_bounds(search->items, group)});
    }
    array_free(&grouped);
    release(labels);
    return rest;
}

Members split_dense_groups(const Items *items, Members members, Box bounds, DenseGroups *groups)
{
    DenseSearch search = {items, bounds.low, fine_bits_for(items->content), 0.0f, NULL};
    search.fine_side = ldexpf(max_component(box_size(bounds)), -(int)search.fine_bits);
    FineCells cells = count_small_items(&search, members);
    search.coarse_labels = has_dense_cell(&cells) ? label_dense_cells(&search, &cells) : NULL;
    array_free(&cells);
    Members rest = search.coarse_labels ? move_groups_to_front(&search, members, groups) : members;
    release(search.coarse_labels);
    return rest;
}
