/* The order in which a ray looks at the scene: the loose primitives, the world's grid, and then the
 * grid of each instance along its way. The search hands out visits, each to one grid; how a visit's
 * lists are tested is up to the back end. */
#pragma once

#include "kernels/grid/filter.h"
#include "kernels/grid/walk.h"
#include "kernels/shapes/shape.h"

/* What turns a visit's crossing into a hit. */
typedef struct {
    uint32_t instance;
    float skipped; /* the visit's t starts where the ray has approached the grid */
} VisitPlace;

typedef struct {
    const Geometry *geometry;
    Walk walk;
    Probe probe;
    Filter filter;
    float t_max;
    VisitPlace place;
} Visit;

typedef enum { SEARCH_WORLD, SEARCH_FIRST_INSTANCE, SEARCH_INSTANCES, SEARCH_OVER } SearchStage;

typedef struct {
    Ray ray;
    Hit hit; /* the nearest so far */
    SearchStage stage;
    Walk walk; /* through the grid of instances, as are the fields below */
    float skipped;
    List leaf;
    uint32_t next; /* within the leaf */
    List seen;     /* what is left of the leaf before */
} Search;

/* The first crossing of a primitive that stops the ray, if it is within t_max. */
DEVICE Crossing test_primitive(const SceneView *scene, const Primitive *primitives, uint32_t id,
                               const Probe *probe, Filter filter, float t_max, uint32_t features)
{
    PrimitiveVectors p = primitive_read_rotated(primitives + id, probe->last_axis);
    float after = 0.0f;
    for (;;) {
        Crossing crossing = primitive_cross(probe, p, after, features);
        if (!(crossing.t > after && crossing.t <= t_max)) {
            return no_crossing();
        }
        if (!(features & FEATURE_PASSABLE) ||
            stops_ray(scene, filter, p.tag, id, crossing.uv, features)) {
            return crossing;
        }
        if (!has_two_crossings(p, features)) {
            return no_crossing();
        }
        after = crossing.t;
    }
}

DEVICE Hit no_hit(float t_max)
{
    Hit hit = {t_max, {0.0f, 0.0f}, NONE, WORLD_INSTANCE};
    return hit;
}

DEVICE Hit hit_loose(const SceneView *scene, const Ray *ray, uint32_t features)
{
    Hit hit = no_hit(ray->t_max);
    Probe probe = probe_along(ray->origin, ray->direction);
    Filter filter = {WORLD_INSTANCE, scene->first_world_surface, ray->ignored, ray->seed};
    for (uint32_t i = 0; i < scene->loose_count; i++) {
        uint32_t id = read_word(scene->loose + i);
        Crossing crossing =
            test_primitive(scene, scene->world.primitives, id, &probe, filter, hit.t, features);
        if (crossing.t > 0.0f) {
            hit.t = crossing.t;
            hit.uv = crossing.uv;
            hit.primitive = id;
        }
    }
    return hit;
}

DEVICE void search_begin(const SceneView *scene, Search *search, Ray ray, uint32_t features)
{
    search->ray = ray;
    search->hit = hit_loose(scene, &ray, features);
    search->stage = SEARCH_WORLD;
    search->skipped = 0.0f;
}

/* False if the ray misses the instance's grid. */
DEVICE bool visit_begin(const SceneView *scene, const Search *search, uint32_t instance,
                        Visit *visit, uint32_t features)
{
    Ray ray = search->ray;
    ray.t_max = search->hit.t - search->skipped;
    if (has_own_space(instance, features)) {
        Matrix to_object = read_matrix(&scene->instances[instance].to_object);
        ray.origin = point_to_object(to_object, ray.origin);
        ray.direction = map_vector(to_object, ray.direction);
    }
    visit->geometry = geometry_of(scene, instance, features);
    visit->place.instance = instance;
    visit->place.skipped = search->skipped + approach_grid(&visit->geometry->grid, &ray);
    visit->walk = walk_begin(&visit->geometry->grid, &ray);
    visit->probe = probe_along(ray.origin, ray.direction);
    Filter filter = {instance, first_surface_of(scene, instance, features), ray.ignored, ray.seed};
    visit->filter = filter;
    visit->t_max = ray.t_max;
    return walk_goes_on(&visit->walk);
}

DEVICE void enter_instance_grid(const Grid *grid, Search *search)
{
    List empty = {0, 0};
    search->ray.t_max = search->hit.t;
    search->skipped = approach_grid(grid, &search->ray);
    search->walk = walk_begin(grid, &search->ray);
    search->leaf = empty;
    search->next = 0;
    search->stage = SEARCH_INSTANCES;
}

/* An instance lies in several leaves, but a ray crosses those one after another. So it has been
 * visited already if the leaf before listed it; both lists are sorted. */
DEVICE bool was_seen(const Grid *grid, List *seen, uint32_t instance)
{
    for (; seen->count > 0; seen->first++, seen->count--) {
        uint32_t other = read_word(grid->lists + seen->first);
        if (other >= instance) {
            return other == instance;
        }
    }
    return false;
}

/* NONE when no instance is left that could be nearer than the hit. */
DEVICE uint32_t next_instance(const Grid *grid, Search *search)
{
    search->walk.t_end = minf(search->walk.t_end, search->hit.t - search->skipped);
    for (;;) {
        while (search->next < search->leaf.count) {
            uint32_t instance = read_word(grid->lists + search->leaf.first + search->next);
            search->next++;
            if (!was_seen(grid, &search->seen, instance)) {
                return instance;
            }
        }
        if (!walk_goes_on(&search->walk)) {
            return NONE;
        }
        search->seen = search->leaf;
        search->leaf = walk_step(grid, &search->walk);
        search->next = 0;
    }
}

/* The instance to try next, or NONE. */
DEVICE uint32_t search_advance(const SceneView *scene, Search *search, uint32_t features)
{
    bool has_instances = (features & FEATURE_INSTANCES) && scene->instance_grid.cells;
    if (search->stage == SEARCH_WORLD) {
        search->stage = has_instances ? SEARCH_FIRST_INSTANCE : SEARCH_OVER;
        if (scene->world.grid.cells) {
            return WORLD_INSTANCE;
        }
    }
    if (!has_instances || search->stage == SEARCH_OVER) {
        return NONE;
    }
    if (search->stage == SEARCH_FIRST_INSTANCE) {
        enter_instance_grid(&scene->instance_grid, search);
    }
    uint32_t instance = next_instance(&scene->instance_grid, search);
    search->stage = instance == NONE ? SEARCH_OVER : SEARCH_INSTANCES;
    return instance;
}

/* False when the search is over. */
DEVICE bool search_next(const SceneView *scene, Search *search, Visit *visit, uint32_t features)
{
    do {
        uint32_t instance = search_advance(scene, search, features);
        if (instance == NONE) {
            return false;
        }
        if (visit_begin(scene, search, instance, visit, features)) {
            return true;
        }
    } while (features & FEATURE_INSTANCES);
    return false;
}

/* Takes the nearest crossing of a visit that has ended. */
DEVICE void search_record(Search *search, VisitPlace place, Crossing crossing, uint32_t primitive)
{
    Hit hit = {place.skipped + crossing.t, crossing.uv, primitive, place.instance};
    search->hit = hit;
}
