/* Builds the tree of kernels/grid/plane_tree.h. */
#pragma once

#include "src/device/compute.h"
#include "src/render/grid/partition/items.h"

/* It is empty if the planes are few. The caller releases its nodes, which are on the device. */
PlaneTree build_plane_tree(Device *device, const Primitive *primitives, Members planes);
