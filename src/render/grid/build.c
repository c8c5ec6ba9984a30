/* The order of a grid's build. For each level: list the cells that each primitive's bounds touch,
 * keep those that the primitive really touches, sort by cell, and divide the overlap grouped cells.
 */
#include "src/render/grid/build.h"

#include "src/base/clock.h"
#include "src/base/log.h"
#include "src/render/grid/layout.h"

/* How finely each level's cells are divided. */
static const float densities[] = {4.0f, 2.0f, 2.0f, 0.0f};

typedef struct {
    Device *device;
    GridBuild build;
    uint64_t candidate_budget; /* for each level, as is the next */
    uint64_t cell_budget;
} Builder;

/* What dividing a level's cells makes. */
typedef struct {
    uint32_t blocks;
    uint32_t cells;
    uint32_t list_words;
    uint64_t candidates;
} NextLevel;

static Pairs allocate_pairs(Device *device, uint32_t count)
{
    size_t bytes = count * sizeof(uint32_t);
    return (Pairs){device_allocate(device, bytes), device_allocate(device, bytes), count};
}

static void release_pairs(Device *device, Pairs *pairs)
{
    device_release(device, pairs->places);
    device_release(device, pairs->primitives);
    *pairs = (Pairs){0};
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

static uint64_t count_all_candidates(Builder *builder)
{
    GridBuild *build = &builder->build;
    uint32_t count = build->inherited.count;
    device_release(builder->device, build->first_candidate);
    build->first_candidate = device_allocate(builder->device, (count + 1) * sizeof(uint64_t));
    device_run_step(builder->device, STEP_COUNT_CANDIDATES, build, count);
    return device_scan(builder->device, build->first_candidate, count);
}

/* A finer top grid saves tests and descents, for as long as it stays in the cache. */
static double top_cell_count(uint32_t primitives)
{
    const double most_cached = 500e3;
    return fmax(0.12 * primitives, fmin(primitives, most_cached));
}

/* Many large primitives would fill a fine grid many times over, so it is made coarser until they
 * are within the budget. Gives the number of candidates. */
static uint64_t begin_top_level(Builder *builder, const GridContents *contents)
{
    Device *device = builder->device;
    GridBuild *build = &builder->build;
    size_t bytes = contents->member_count * sizeof(uint32_t);
    build->inherited = allocate_pairs(device, contents->member_count);
    device_zero(device, build->inherited.places, bytes);
    device_copy(device, build->inherited.primitives, contents->members, bytes);
    build->blocks = device_allocate(device, sizeof(Block));
    build->block_count = 1;
    double cells = top_cell_count(contents->member_count);
    for (;;) {
        Block top = grid_lay_out(&build->grid, contents->bounds, cells);
        device_copy(device, build->blocks, &top, sizeof top);
        build->cell_count = top.size.x * top.size.y * top.size.z;
        uint64_t candidates = count_all_candidates(builder);
        if (candidates <= builder->candidate_budget) {
            return candidates;
        }
        cells /= 4;
    }
}

static void sort_into_cells(Builder *builder, uint32_t candidates)
{
    Device *device = builder->device;
    GridBuild *build = &builder->build;
    build->placed = allocate_pairs(device, candidates);
    device_run_step(device, STEP_PLACE_CANDIDATES, build, candidates);
    release_pairs(device, &build->inherited);
    device_release(device, build->first_candidate);
    build->first_candidate = NULL;
    device_sort(device, &build->placed, build->cell_count);
    build->first_placed = device_allocate(device, (build->cell_count + 1) * sizeof(uint32_t));
    device_run_step(device, STEP_FIND_FIRST_PLACED, build, build->cell_count + 1);
}

static NextLevel divide_cells(Builder *builder)
{
    Device *device = builder->device;
    GridBuild *build = &builder->build;
    device_run_step(device, STEP_PLAN_CELLS, build, build->cell_count);
    CountPair cells = device_scan(device, build->new_cells, build->cell_count);
    CountPair pairs = device_scan(device, build->new_pairs, build->cell_count);
    NextLevel next = {high_count(cells), (uint32_t)cells, (uint32_t)pairs, 0};

    build->blocks = extend(device, build->blocks, build->block_count, next.blocks, sizeof(Block));
    build->lists =
        extend(device, build->lists, build->list_words, next.list_words, sizeof(uint32_t));
    release_pairs(device, &build->inherited);
    build->inherited = allocate_pairs(device, high_count(pairs));
    device_run_step(device, STEP_WRITE_CELLS, build, build->cell_count);
    device_run_step(device, STEP_FILE_PAIRS, build, build->placed.count);
    next.candidates = count_all_candidates(builder);
    return next;
}

/* Gives the number of candidates for the next level. */
static uint64_t build_level(Builder *builder, uint32_t candidates)
{
    Device *device = builder->device;
    GridBuild *build = &builder->build;
    sort_into_cells(builder, candidates);
    build->cells = extend(device, build->cells, build->first_cell, build->cell_count, sizeof(Cell));
    build->new_cells = device_allocate(device, (build->cell_count + 1) * sizeof(CountPair));
    build->new_pairs = device_allocate(device, (build->cell_count + 1) * sizeof(CountPair));
    build->density = densities[build->depth];
    NextLevel next = divide_cells(builder);
    while (next.candidates > builder->candidate_budget || next.cells > builder->cell_budget) {
        build->density /= 2;
        next = divide_cells(builder);
    }
    release_pairs(device, &build->placed);
    device_release(device, build->first_placed);
    device_release(device, build->new_cells);
    device_release(device, build->new_pairs);
    build->depth++;
    build->block_count += next.blocks;
    build->list_words += next.list_words;
    build->first_cell += build->cell_count;
    build->cell_count = next.cells;
    return next.candidates;
}

static void grow_exit_boxes(Builder *builder)
{
    Device *device = builder->device;
    GridBuild *build = &builder->build;
    build->grid.cells = build->cells;
    build->grid.lists = build->lists;
    build->max_exit_code = device_tuning(device).max_exit_code;
    build->max_exit_lookups = device_tuning(device).max_exit_lookups;
    build->finished_cells = device_allocate(device, build->first_cell * sizeof(Cell));
    device_run_step(device, STEP_GROW_EXIT_BOXES, build, build->first_cell);
    device_release(device, build->cells);
    build->grid.cells = build->finished_cells;
}

/* Ordinary meshes stay well within this, and it keeps four levels' lists within 32-bit offsets. */
static uint64_t candidate_budget(uint32_t primitives)
{
    double budget = fmin(1024.0 * primitives, 16.0 * primitives + 32e6);
    return (uint64_t)fmax(fmin(budget, 1e9), primitives);
}

/* Past ten million primitives or so, the grid is made coarser to leave room on the card. */
static uint64_t cell_budget(uint32_t primitives)
{
    return (uint64_t)fmax(100e6, 2.0 * primitives);
}

Grid grid_build(Device *device, const GridContents *contents)
{
    if (contents->member_count == 0) {
        return (Grid){0};
    }
    double started = clock_seconds();
    Builder builder = {device,
                       {.primitives = contents->primitives},
                       candidate_budget(contents->member_count),
                       cell_budget(contents->member_count)};
    GridBuild *build = &builder.build;
    uint64_t candidates = begin_top_level(&builder, contents);
    while (build->cell_count > 0) {
        candidates = build_level(&builder, (uint32_t)candidates);
    }
    device_release(device, build->first_candidate);
    grow_exit_boxes(&builder);
    device_release(device, build->blocks);
    device_wait(device);
    log_verbose("built a grid of %u primitives in %.3f s: %u levels, %u cells, %u list entries",
                contents->member_count, clock_seconds() - started, build->depth, build->first_cell,
                build->list_words);
    return build->grid;
}

void grid_release(Device *device, const Grid *grid)
{
    device_release(device, grid->cells);
    device_release(device, grid->lists);
}
