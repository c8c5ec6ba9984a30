/* Builds a nested grid on a device. kernels/grid/grid.h describes the grid. */
#pragma once

#include "src/device/compute.h"

typedef struct {
    const Primitive *primitives; /* on the device */
    const uint32_t *members;     /* on the host: the ids of those that go in, in rising order */
    uint32_t member_count;
    Box bounds; /* of the members */

} GridContents;

/* With no members, the grid has no cells. */
Grid grid_build(Device *device, const GridContents *contents);

void grid_release(Device *device, const Grid *grid);
