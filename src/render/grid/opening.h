/* Decides which instances are worth opening; kernels/grid/opened.h says what that is. */
#pragma once

#include "src/compile/scene.h"
#include "src/render/grid/build.h"

typedef struct {
    const Primitive *primitives; /* on the device */
    bool is_one_cluster;
} InstancedGeometry;

/* What the top level is built from. */
typedef struct {
    const Scene *scene;
    const Instance *instances; /* on the device */
    const InstancedGeometry *geometries;
    double paths; /* that the render will trace */
    Effort effort;
} InstancedScene;

/* A zeroed one opens nothing. */
typedef struct {
    bool *is_opened; /* by instance; the caller releases it */
    uint32_t instance_count;
    uint32_t primitive_bits;
    double bytes; /* as in an Effort */
} Opening;

static inline bool is_opened(const Opening *opening, uint32_t instance)
{
    return opening->is_opened && opening->is_opened[instance];
}

uint32_t instance_primitive_count(const Scene *scene, uint32_t instance);

/* How far rounding may move a ray in the instance's space from the same ray in the world's. */
float opened_error(const Scene *scene, uint32_t instance, const Cluster *cluster);

/* `batch` has the grids of all the instances' OBBs, and was built from `plans`. */
Opening choose_opened(Device *device, const InstancedScene *instanced, const Clustering *clustering,
                      const GridPlans *plans, const GridBatch *batch);
