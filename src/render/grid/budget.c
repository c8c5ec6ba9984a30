#include "src/render/grid/budget.h"

#include <math.h>

#include "kernels/grid/grid.h"

/* The shares of a build's bytes that one cell and one reference of a level stand for. They allow
 * for the scratch arrays, and for the levels above. */
enum { BYTES_PER_CELL = 128, BYTES_PER_REFERENCE = 64 };

double spare_cells_in_scene(double scene_items)
{
    return fmin(160e3 / scene_items, 8);
}

/* Every instance's rays read the same cells, so these earn more of the cache. */
double spare_cells_when_placed(double placed_items)
{
    return fmin(280e3 / placed_items, 40);
}

/* A finer top grid saves tests and descents, for as long as it stays in the cache. So there is a
 * cell an item up to the cache's size, and fewer beyond. A small scene has room for more. */
double top_cell_count(Budget budget, double items)
{
    const double most_cached = 500e3;
    const double least_per_item = 0.12;
    return fmax(fmin(items, most_cached), fmax(budget.effort.spare_cells, least_per_item) * items);
}

/* Past ten million items or so, the grid is made coarser to leave room on the card. A
 * cell for every four paths keeps the build to a fraction of the render. */
double cell_budget(Budget budget)
{
    double most = fmin(fmax(100e6, 2 * budget.items), budget.effort.bytes / BYTES_PER_CELL);
    return fmin(most, 0.25 * budget.items + 0.25 * budget.effort.paths + 64);
}

/* Ordinary meshes stay well within the first bound, and it keeps all the levels' lists within
 * 32-bit offsets. The longer the lists, the more a ray gains from each further reference. */
double reference_budget(Budget budget, uint32_t depth, double references, double cells)
{
    double most = fmin(fmin(1024 * budget.items, 16 * budget.items + 32e6), 8e8);
    most = fmin(most, budget.effort.bytes / BYTES_PER_REFERENCE);
    double mean_list = fmax(references / fmax(cells, 1), 1);
    double worthwhile = 3 * budget.items + 4 * sqrt(mean_list) * budget.effort.paths;
    return fmin(depth > 2 ? most / (depth - 1) : most, worthwhile);
}

/* One thread grows each box, by looking at every cell that it sweeps. On a card the largest box
 * therefore sets the step's time, however small the grid is: milliseconds, at the largest code. */
uint32_t exit_code_budget(Budget budget, uint32_t most)
{
    const uint32_t least = 2;
    const double paths_per_lookup = 250;
    uint32_t code = most;
    for (; code > least; code--) {
        double cells_across = 2 * (double)(exit_distance(code, 0) / LATTICE_UNIT) - 1;
        if (paths_per_lookup * pow(cells_across, 3) <= budget.effort.paths) {
            break;
        }
    }
    return code;
}
