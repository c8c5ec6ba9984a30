/* The top level of a scene with instances: grids of their OBBs, and of the opened ones' primitives.
 */
#pragma once

#include "src/render/grid/opening.h"

typedef struct {
    GridBatch batch;
    uint32_t opened_instances;
    uint32_t opened_primitive_bits;
} InstanceGrids;

InstanceGrids build_instance_grids(Device *device, const InstancedScene *instanced);
