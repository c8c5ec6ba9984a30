/* Links the grids of a scene's geometries and of its instances, which are cached apart, into the
 * one table that a search reads. */
#pragma once

#include "src/render/grid/geometry_grids.h"
#include "src/render/grid/instance_grids.h"

/* A zeroed one is empty. */
typedef struct {
    ARRAY(Grid) table;
    ARRAY(InstancedGeometry) geometries; /* those added so far */
    double items;                        /* stored primitives and instances */
    double placed_items;                 /* the primitives of every geometry but the world's */
    uint32_t first_outer_grid;
    size_t world_end; /* of the world's other grids, which follow every geometry's first */
    GridSizes sizes;
    uint32_t opened_instances;
} SceneGrids;

/* The paths that a render of the scene is expected to trace. */
double paths_of_scene(const Device *device, const Scene *scene);

/* For a build that serves this many of those paths. */
Effort grid_effort(const SceneGrids *grids, double paths);

void scene_grids_begin(SceneGrids *grids, const Scene *scene);

/* For each of the scene's geometries, in order. */
void scene_grids_add_geometry(SceneGrids *grids, const GeometryGrids *geometry,
                              const Primitive *primitives);

/* Sets all that the view says of grids, but for the table's address. It needs the view's features
 * and planes.
 */
void scene_grids_finish(SceneGrids *grids, const InstanceGrids *instances, SceneView *view);

void scene_grids_free(SceneGrids *grids);
