/* How a scene's grids are doing. */
#pragma once

#include <stdint.h>

typedef struct {
    uint32_t grids;
    uint32_t opened_instances;
    uint32_t longest_list;
    uint64_t cells;
    uint64_t references;
    /* For each ray, on average. A card counts only a sample of its rays. */
    double visits;
    double steps;
    double tests;
} TraceStats;
