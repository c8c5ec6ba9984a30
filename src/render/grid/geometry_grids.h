/* The grids of one geometry's primitives. */
#pragma once

#include "src/compile/scene.h"
#include "src/render/grid/build.h"

typedef struct {
    GridBatch batch;
    ARRAY(uint32_t) loose; /* only the world has any */
    LooseBoxes loose_boxes;
    PlaneTree plane_tree;
    bool is_one_cluster;
    bool is_flat; /* the grids list only triangles */
} GeometryGrids;

/* `primitives` is the geometry's, on the device. */
GeometryGrids build_geometry_grids(Device *device, const Scene *scene, uint32_t geometry,
                                   const Primitive *primitives, Effort effort);

void geometry_grids_release(Device *device, GeometryGrids *grids);

/* Whether the world's only boundaries, which shadow rays might pass, are loose. */
bool boundaries_are_loose(const Scene *scene, const GeometryGrids *world);
