/* The order of a build. For each level: list the cells that each item touches, sort by cell, and
 * divide the crowded cells. */
#include "src/render/grid/build.h"

#include "src/base/clock.h"
#include "src/base/log.h"
#include "src/render/grid/budget.h"
#include "src/render/grid/layout.h"

enum {
    MAX_LEVELS = 7,
    MAX_UNDIVIDED_LIST = 12, /* below the top grid, whose cells are divided if they hold anything */
};

typedef struct {
    Device *device;
    const GridPlans *plans;
    Budget budget;
    GridLayout *layouts; /* the host's copy */
    GridBuild build;
    uint32_t depth;
} Builder;

/* What dividing a level's cells makes. */
typedef struct {
    uint32_t blocks;
    uint32_t cells;
    uint32_t list_words;
    uint64_t references;
} NextLevel;

static Pairs allocate_pairs(Device *device, uint32_t count)
{
    size_t bytes = count * sizeof(uint32_t);
    return (Pairs){device_allocate(device, bytes), device_allocate(device, bytes), count};
}

void release_pairs(Device *device, Pairs *pairs)
{
    device_release(device, pairs->places);
    device_release(device, pairs->items);
    *pairs = (Pairs){0};
}

static uint32_t count_members(const GridPlans *plans)
{
    uint32_t count = 0;
    for (size_t i = 0; i < plans->count; i++) {
        count += plans->items[i].members.count;
    }
    return count;
}

Pairs upload_members(Device *device, const GridPlans *plans)
{
    Pairs pairs = allocate_pairs(device, count_members(plans));
    size_t bytes = pairs.count * sizeof(uint32_t);
    uint32_t *words = reallocate(NULL, pairs.count, sizeof *words);
    for (uint32_t i = 0, pair = 0; i < plans->count; i++) {
        for (uint32_t j = 0; j < plans->items[i].members.count; j++) {
            words[pair++] = i;
        }
    }
    device_copy(device, pairs.places, words, bytes);
    for (uint32_t i = 0, pair = 0; i < plans->count; i++) {
        for (uint32_t j = 0; j < plans->items[i].members.count; j++) {
            words[pair++] = plans->items[i].members.ids[j];
        }
    }
    device_copy(device, pairs.items, words, bytes);
    release(words);
    return pairs;
}

static void *extend(Device *device, void *array, size_t count, size_t more, size_t item_size)
{
    if (more == 0) {
        return array;
    }
    void *longer = device_allocate(device, (count + more) * item_size);
    device_copy(device, longer, array, count * item_size);
    device_release(device, array);
    return longer;
}

static uint64_t count_every(Builder *builder, uint32_t stride)
{
    GridBuild *build = &builder->build;
    uint32_t count = build->inherited.count / stride;
    build->count_stride = stride;
    device_release(builder->device, build->first_reference);
    build->first_reference = device_allocate(builder->device, (count + 1) * sizeof(uint64_t));
    device_run_step(builder->device, STEP_COUNT_REFERENCES, build, count);
    return stride * device_scan(builder->device, build->first_reference, count);
}

/* By how much to cut the number of cells, so that the references come within their budget; 1 if
 * they are. A sheet's references go with the cells to the power of two thirds. */
static double excess_of_cells(const Builder *builder, uint32_t depth, uint64_t references,
                              uint32_t cells)
{
    double excess =
        (double)references / reference_budget(builder->budget, depth, (double)references, cells);
    return excess <= 1 ? 1 : fmin(fmax(excess * sqrt(excess), 2), 8);
}

/* For the inherited pairs. Counting is much of a build, so a level that a sample shows to be over
 * its budget gets only that estimate. */
static uint64_t count_all_references(Builder *builder, uint32_t depth, uint32_t cells)
{
    enum { STRIDE = 32, FEWEST_TO_SAMPLE = 1000 * STRIDE };
    if (builder->build.inherited.count >= FEWEST_TO_SAMPLE) {
        uint64_t estimate = count_every(builder, STRIDE);
        if (excess_of_cells(builder, depth, estimate, cells) > 1) {
            return estimate;
        }
    }
    return count_every(builder, 1);
}

/* Each grid gets this share of its usual top cells. A block with no members has no cells. */
static void lay_out_top_level(Builder *builder, double share)
{
    GridBuild *build = &builder->build;
    Block *blocks = allocate(build->block_count, sizeof *blocks);
    build->cell_count = 0;
    for (uint32_t i = 0; i < build->block_count; i++) {
        const GridPlan *plan = &builder->plans->items[i];
        builder->layouts[i].grid = plan->grid;
        if (plan->members.count > 0) {
            blocks[i] = lay_out_grid(&builder->layouts[i], plan,
                                     share * top_cell_count(builder->budget, plan->members.count));
        }
        blocks[i].grid = i;
        blocks[i].first_cell = build->cell_count;
        builder->layouts[i].first_cell = build->cell_count;
        build->cell_count += blocks[i].size.x * blocks[i].size.y * blocks[i].size.z;
    }
    device_copy(builder->device, build->blocks, blocks, build->block_count * sizeof *blocks);
    device_copy(builder->device, (void *)build->layouts, builder->layouts,
                build->block_count * sizeof(GridLayout));
    release(blocks);
}

/* Many large items would fill a fine grid many times over, so it is made coarser until they are
 * within the budget. Gives the number of references. */
static uint64_t begin_top_level(Builder *builder)
{
    Device *device = builder->device;
    GridBuild *build = &builder->build;
    build->inherited = upload_members(device, builder->plans);
    build->block_count = (uint32_t)builder->plans->count;
    build->blocks = device_allocate(device, build->block_count * sizeof(Block));
    build->layouts = device_allocate(device, build->block_count * sizeof(GridLayout));
    double usual_cells = 0;
    for (size_t i = 0; i < builder->plans->count; i++) {
        usual_cells += top_cell_count(builder->budget, builder->plans->items[i].members.count);
    }
    double share = fmin(cell_budget(builder->budget) / usual_cells, 1);
    for (;;) {
        lay_out_top_level(builder, share);
        uint64_t references = count_all_references(builder, 0, build->cell_count);
        double excess = excess_of_cells(builder, 0, references, build->cell_count);
        if (excess == 1) {
            return references;
        }
        share /= excess;
    }
}

static void sort_into_cells(Builder *builder, uint32_t references)
{
    Device *device = builder->device;
    GridBuild *build = &builder->build;
    build->placed = allocate_pairs(device, references);
    device_run_step(device, STEP_PLACE_REFERENCES, build, build->inherited.count);
    release_pairs(device, &build->inherited);
    device_release(device, build->first_reference);
    build->first_reference = NULL;
    device_sort(device, &build->placed, build->cell_count);
    build->first_placed = device_allocate(device, (build->cell_count + 1) * sizeof(uint32_t));
    device_run_step(device, STEP_FIND_FIRST_PLACED, build, build->cell_count + 1);
}

/* Lowers the density until the next level's cells are within their budget. */
static NextLevel plan_cells(Builder *builder)
{
    GridBuild *build = &builder->build;
    for (;; build->density /= 2) {
        device_run_step(builder->device, STEP_PLAN_CELLS, build, build->cell_count);
        CountPair cells = device_scan(builder->device, build->new_cells, build->cell_count);
        if ((uint32_t)cells <= cell_budget(builder->budget)) {
            return (NextLevel){.blocks = high_count(cells), .cells = (uint32_t)cells};
        }
    }
}

static NextLevel divide_cells(Builder *builder)
{
    Device *device = builder->device;
    GridBuild *build = &builder->build;
    NextLevel next = plan_cells(builder);
    CountPair pairs = device_scan(device, build->new_pairs, build->cell_count);
    next.list_words = (uint32_t)pairs;

    build->blocks = extend(device, build->blocks, build->block_count, next.blocks, sizeof(Block));
    build->lists =
        extend(device, build->lists, build->list_words, next.list_words, sizeof(uint32_t));
    release_pairs(device, &build->inherited);
    build->inherited = allocate_pairs(device, high_count(pairs));
    device_run_step(device, STEP_WRITE_CELLS, build, build->cell_count);
    device_run_step(device, STEP_FILE_PAIRS, build, build->placed.count);
    next.references = count_all_references(builder, builder->depth + 1, next.cells);
    return next;
}

static NextLevel divide_cells_within_budget(Builder *builder, uint32_t references)
{
    GridBuild *build = &builder->build;
    float usual_density = builder->depth == 0 ? 4.0f : 2.0f;
    /* The count of cells must fit in a word. */
    float most_density = 1e9f / (float)references;
    build->density = builder->depth + 1 < MAX_LEVELS ? minf(usual_density, most_density) : 0.0f;
    build->max_undivided = builder->depth == 0 ? 0 : MAX_UNDIVIDED_LIST;
    for (;;) {
        NextLevel next = divide_cells(builder);
        double excess = excess_of_cells(builder, builder->depth + 1, next.references, next.cells);
        if (excess == 1) {
            return next;
        }
        build->density /= (float)excess;
    }
}

/* Gives the number of references in the next level. */
static uint64_t build_level(Builder *builder, uint32_t references)
{
    Device *device = builder->device;
    GridBuild *build = &builder->build;
    sort_into_cells(builder, references);
    build->cells = extend(device, build->cells, build->first_cell, build->cell_count, sizeof(Cell));
    build->new_cells = device_allocate(device, (build->cell_count + 1) * sizeof(CountPair));
    build->new_pairs = device_allocate(device, (build->cell_count + 1) * sizeof(CountPair));
    NextLevel next = divide_cells_within_budget(builder, references);
    release_pairs(device, &build->placed);
    device_release(device, build->first_placed);
    device_release(device, build->new_cells);
    device_release(device, build->new_pairs);
    builder->depth++;
    build->block_count += next.blocks;
    build->list_words += next.list_words;
    build->first_cell += build->cell_count;
    build->cell_count = next.cells;
    return next.references;
}

/* Gives the length of the longest list. */
static uint32_t grow_exit_boxes(Builder *builder)
{
    Device *device = builder->device;
    GridBuild *build = &builder->build;
    uint32_t longest_list = 0;
    build->longest_list = device_upload(device, &longest_list, sizeof longest_list);
    build->max_exit_code = exit_code_budget(builder->budget, device_tuning(device).max_exit_code);
    build->max_exit_lookups = device_tuning(device).max_exit_lookups;
    build->finished_cells = device_allocate(device, build->first_cell * sizeof(Cell));
    device_run_step(device, STEP_GROW_EXIT_BOXES, build, build->first_cell);
    device_copy(device, &longest_list, build->longest_list, sizeof longest_list);
    device_release(device, build->longest_list);
    device_release(device, build->cells);
    return longest_list;
}

static GridBatch finish_batch(Builder *builder)
{
    GridBuild *build = &builder->build;
    uint32_t longest_list = grow_exit_boxes(builder);
    GridBatch batch = {
        .cells = build->finished_cells,
        .lists = build->lists,
        .sizes = {0, builder->depth, longest_list, build->first_cell, build->list_words}};
    for (size_t i = 0; i < builder->plans->count; i++) {
        Grid grid = builder->layouts[i].grid;
        if (builder->plans->items[i].members.count > 0 && batch.cells) {
            grid.cells = batch.cells + builder->layouts[i].first_cell;
            grid.lists = batch.lists;
            batch.sizes.grids++;
        }
        array_push(&batch.grids, grid);
    }
    device_release(builder->device, build->first_reference);
    device_release(builder->device, build->blocks);
    device_release(builder->device, build->layouts);
    release_pairs(builder->device, &build->inherited);
    return batch;
}

GridBatch grid_build(Device *device, const GridPlans *plans, OpenedItems opened, Effort effort)
{
    uint32_t items = count_members(plans);
    if (items == 0) {
        return (GridBatch){0};
    }
    double started = clock_seconds();
    Builder builder = {.device = device,
                       .plans = plans,
                       .budget = {items, effort},
                       .layouts = allocate(plans->count, sizeof(GridLayout)),
                       .build = {.opened = opened}};
    uint64_t references = begin_top_level(&builder);
    while (builder.build.cell_count > 0) {
        references = build_level(&builder, (uint32_t)references);
    }
    GridBatch batch = finish_batch(&builder);
    release(builder.layouts);
    GridSizes sizes = batch.sizes;
    log_verbose("built %u grid%s of %u items in %.3f s: %u levels, %ju cells, %ju references, "
                "%u in the longest list",
                sizes.grids, sizes.grids == 1 ? "" : "s", items, clock_seconds() - started,
                sizes.levels, (uintmax_t)sizes.cells, (uintmax_t)sizes.references,
                sizes.longest_list);
    return batch;
}

void grid_batch_release(Device *device, GridBatch *batch)
{
    device_release(device, batch->cells);
    device_release(device, batch->lists);
    device_release(device, batch->obbs);
    array_free(&batch->grids);
    *batch = (GridBatch){0};
}
