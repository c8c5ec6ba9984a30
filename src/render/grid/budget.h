/* How much work each level of a build may take. It is bounded by the number of items, and by
 * the work that the grids are to serve. */
#pragma once

#include <stdint.h>

typedef struct {
    double paths;       /* that the grids will serve */
    double spare_cells; /* at the top, for each item, that the cache has room for */
    double bytes;       /* that the build may hold at its peak; at least LEAST_BYTES_PER_ITEM */
} Effort;

enum { LEAST_BYTES_PER_ITEM = 200 };

typedef struct {
    double items; /* in the batch */
    Effort effort;
} Budget;

/* All the scene's items compete for the cache. */
double spare_cells_in_scene(double scene_items);

/* For the geometries that are placed as instances, which have this many items in all. */
double spare_cells_when_placed(double placed_items);

/* For one of the batch's grids, unless that would pass the budgets below. */
double top_cell_count(Budget budget, double items);

double cell_budget(Budget budget);

/* For a level at this depth that would have this many references and cells. */
double reference_budget(Budget budget, uint32_t depth, double references, double cells);

/* How far exit boxes may grow, up to the device's `most`. */
uint32_t exit_code_budget(Budget budget, uint32_t most);
