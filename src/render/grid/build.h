/* Builds a batch of nested grids on a device. kernels/grid/grid.h describes them. */
#pragma once

#include "src/device/compute.h"
#include "src/render/grid/budget.h"
#include "src/render/grid/plan.h"

typedef struct {
    uint32_t grids;
    uint32_t levels; /* of the deepest */
    uint32_t longest_list;
    uint64_t cells;
    uint64_t references;
} GridSizes;

/* A zeroed one is empty. */
typedef struct {
    ARRAY(Grid) grids; /* on the host, beside the plans */
    const Cell *cells; /* on the device, as are the next two */
    const uint32_t *lists;
    const Primitive *obbs; /* if any of the grids lists them */
    GridSizes sizes;
} GridBatch;

/* `opened` points into the device. */
GridBatch grid_build(Device *device, const GridPlans *plans, OpenedItems opened, Effort effort);

/* On the device: each plan's index, paired with each of its members. */
Pairs upload_members(Device *device, const GridPlans *plans);

void release_pairs(Device *device, Pairs *pairs);

void grid_batch_release(Device *device, GridBatch *batch);
