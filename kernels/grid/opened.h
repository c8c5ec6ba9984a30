/* Opened instances. Where instances overlap heavily, a ray would have to visit hundreds of them, so
 * one grid lists all their primitives instead. Nothing is copied: an id names an instance and one
 * of its primitives, and the test takes the ray into the instance's space just as a visit does.
 * Opening thus changes no hit, and can be left to depend on the samples and the memory at hand. */
#pragma once

#include "kernels/grid/approach.h"
#include "kernels/grid/filter.h"

/* An id has the instance in its high bits, and the primitive in its `primitive_bits` low ones. */
DEVICE uint32_t opened_instance(uint32_t id, uint32_t primitive_bits)
{
    return id >> primitive_bits;
}

DEVICE uint32_t opened_primitive(uint32_t id, uint32_t primitive_bits)
{
    return id & ((1u << primitive_bits) - 1u);
}

DEVICE Ray ray_to_object(const Instance *instance, Ray ray)
{
    Matrix to_object = read_matrix(&instance->to_object);
    ray.origin = point_to_object(to_object, ray.origin);
    ray.direction = map_vector(to_object, ray.direction);
    return ray;
}

/* An opened instance's geometry is one cluster, so its first grid has the bounds for all. */
DEVICE LocalRay ray_in_opened(const SceneView *scene, uint32_t instance, Ray ray, float t_rounded)
{
    const Instance *placed = scene->instances + instance;
    const Grid *grid = scene->grids + read_word(&placed->geometry);
    ray = ray_to_object(placed, ray);
    Approach approach = approach_box(grid->bounds, ray.origin, ray.direction);
    Filter filter = {instance, read_word(&placed->first_surface), ray.ignored, ray.seed};
    LocalRay local = {shear_ray(approach.origin, ray.direction), filter, approach.skipped,
                      t_rounded, grid->items};
    return local;
}
