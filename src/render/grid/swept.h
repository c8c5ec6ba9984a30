/* Grids of things that move, which list each by an OBB around all that it sweeps.
 * kernels/motion/trace.h walks them. */
#pragma once

#include "src/compile/scene.h"
#include "src/render/grid/build.h"

/* For the primitives of a geometry, on their way to those of the next. */
GridBatch build_swept_grids(Device *device, const BakedGeometry *from, const BakedGeometry *to,
                            Effort effort);

/* As in a SceneMotion. A zeroed one is empty. */
typedef struct {
    GridBatch batch;
    const Grid *grids; /* on the device, as is the next */
    const uint32_t *first_grids;
    uint32_t slices;
} MovementGrids;

/* The scene must have a movement. The grids are to serve about this many paths. */
MovementGrids build_movement_grids(Device *device, const Scene *scene, double paths, Effort effort);

void movement_grids_release(Device *device, MovementGrids *grids);
