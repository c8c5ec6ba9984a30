#include "tests/support/brute_force.h"

#include "src/base/map.h"

typedef ARRAY(uint32_t) Ids;

typedef struct {
    Device *device;
    const Grid *grid;
    Map seen;
    Ids ids; /* after a first word for their count */
} Collector;

static void collect_list(Collector *collector, Cell leaf)
{
    const uint32_t *first = collector->grid->lists + leaf.first;
    uint32_t count = cell_count(leaf);
    if (count == CELL_LONG_LIST) {
        device_copy(collector->device, &count, first++, sizeof count);
    }
    uint32_t *list = allocate(count, sizeof *list);
    device_copy(collector->device, list, first, count * sizeof *list);
    for (uint32_t i = 0; i < count; i++) {
        if (map_add(&collector->seen, &list[i], sizeof list[i])) {
            array_push(&collector->ids, list[i]);
        }
    }
    release(list);
}

/* The depth is at most the grid's levels. */
static void collect_cells(Collector *collector, uint32_t first, uint32_t count)
{
    Cell *cells = allocate(count, sizeof *cells);
    device_copy(collector->device, cells, collector->grid->cells + first, count * sizeof *cells);
    for (uint32_t i = 0; i < count; i++) {
        if (is_divided(cells[i])) {
            collect_cells(collector, cells[i].first, 1u << 3 * (cells[i].count_and_codes & 7u));
        } else if (cell_count(cells[i]) > 0) {
            collect_list(collector, cells[i]);
        }
    }
    release(cells);
}

static Grid as_one_leaf(Device *device, Grid grid)
{
    Collector collector = {.device = device, .grid = &grid};
    array_push(&collector.ids, 0);
    uint32_t depth =
        ((float_bits(grid.lattice_bounds.high.z) & LATTICE_MASK) >> grid.top_shift) + 1;
    collect_cells(&collector, 0, grid.top_width * grid.top_height * depth);
    collector.ids.items[0] = (uint32_t)collector.ids.count - 1;
    Cell cell = {0, (uint32_t)CELL_LONG_LIST << CELL_COUNT_SHIFT};
    grid.cells = device_upload(device, &cell, sizeof cell);
    grid.lists = device_upload(device, collector.ids.items, array_bytes(&collector.ids));
    grid.top_shift = LATTICE_BITS;
    array_free(&collector.ids);
    map_free(&collector.seen);
    return grid;
}

SceneView brute_force_view(const Compiled *compiled)
{
    Device *device = compiled->device;
    const SceneGrids *grids = &compiled->resident.grids;
    size_t obb_bytes = (compiled->scene.instances.count + grids->table.count) * sizeof(Primitive);
    Primitive *endless_obbs = device_allocate(device, obb_bytes);
    device_zero(device, endless_obbs, obb_bytes);
    Grid *table = allocate(grids->table.count, sizeof *table);
    for (size_t i = 0; i < grids->table.count; i++) {
        Grid grid = grids->table.items[i];
        table[i] = grid.cells ? as_one_leaf(device, grid) : grid;
        table[i].items = lists_obbs(grid.content) ? endless_obbs : grid.items;
    }
    SceneView view = compiled->resident.view;
    view.loose_boxes = (LooseBoxes){.first = view.loose_count};
    view.plane_tree = (PlaneTree){0};
    view.only_grid = table[WORLD_INSTANCE];
    view.grids = device_upload(device, table, grids->table.count * sizeof *table);
    release(table);
    return view;
}
