/* Builds the boxes of kernels/grid/loose_boxes.h. */
#pragma once

#include "src/device/compute.h"
#include "src/render/grid/partition/items.h"

/* The members follow `plane_count` planes among the loose primitives. The caller releases the
 * boxes, which are on the device. */
LooseBoxes build_loose_boxes(Device *device, const Primitive *primitives, Members members,
                             uint32_t plane_count);
