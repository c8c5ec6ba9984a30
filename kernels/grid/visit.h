/* Begins a search's next visit: finds the grid, and takes the ray into its space. */
#pragma once

#include "kernels/geometry/obb.h"
#include "kernels/grid/search.h"
#include "kernels/grid/walk.h"

typedef struct {
    const Grid *grid;
    Walk walk; /* it goes nowhere if there is no grid to visit */
    List list; /* to be tested without a step: the rest of a long list of OBBs */
    Ray ray;   /* in the grid's space. Its t_max bounds an offset t. */
    Filter filter;
    float t_offset;
    float t_rounded; /* as in a RankContext */
    float t_min;     /* in a grid of OBBs, those entered up to here have been visited */
} Visit;

/* Follows the tree from `*next` to the first grid whose bounds the ray enters, and leaves `*next`
 * at what comes after. Gives that grid's index, or NONE. */
DEVICE uint32_t find_grid(const Grid *grids, uint32_t *next, Ray ray, Approach *approach)
{
    while (*next != NONE) {
        uint32_t index = *next;
        const Grid *grid = grids + index;
        bool has_cells = grid->cells != NULL;
        uint32_t if_entered = grid->next;
        uint32_t if_missed = grid->skip;
        *approach = approach_box(grid->bounds, ray.origin, ray.direction);
        bool enters = approach->skipped >= 0.0f && approach->skipped <= ray.t_max;
        *next = enters ? if_entered : if_missed;
        if (enters && has_cells) {
            return index;
        }
    }
    return NONE;
}

/* An instance's place is rounded like any coordinate of the world near it. */
DEVICE float t_rounded_before_visit(const Search *search, uint32_t features)
{
    bool is_placed = search->instance != WORLD_INSTANCE ||
                     ((features & FEATURE_OPENED) && search->content == GRID_OF_OPENED);
    Ray ray = search->ray;
    float t_of_origin =
        quick_divide(max_component(abs3(ray.origin)), max_component(abs3(ray.direction)));
    return search->approach.skipped + (is_placed ? t_of_origin : 0.0f);
}

DEVICE void begin_walk(const SceneView *scene, const Search *search, Visit *visit,
                       uint32_t features)
{
    Ray ray = visit->ray;
    float t_max =
        features & FEATURE_INSTANCES ? t_max_after(ray.t_max, visit->t_offset) : ray.t_max;
    visit->walk = walk_begin(visit->grid, ray.origin, ray.direction, t_max);
    Filter filter = {search->instance, first_surface_of(scene, search->instance, features),
                     ray.ignored, ray.seed};
    visit->filter = filter;
    visit->t_rounded = t_rounded_before_visit(search, features);
    visit->list.first = 0;
    visit->list.count = 0;
    visit->t_min = 0.0f;
}

/* Without FEATURE_INSTANCES, a scene has one grid. */
DEVICE Visit only_visit(const SceneView *scene, Search *search, uint32_t features)
{
    Visit visit;
    visit.grid = &scene->only_grid;
    visit.ray = search->ray;
    Approach approach = approach_box(visit.grid->bounds, visit.ray.origin, visit.ray.direction);
    visit.ray.origin = approach.origin;
    visit.ray.t_max = approach.skipped >= 0.0f ? search->hit.t - approach.skipped : -1.0f;
    visit.t_offset = 0.0f;
    search->approach = approach;
    search->outer = NONE;
    search->instance = WORLD_INSTANCE;
    search->content = GRID_OF_PRIMITIVES;
    begin_walk(scene, search, &visit, features);
    return visit;
}

/* Makes the next of the entered OBBs the inner grid. */
DEVICE void enter_obb(const SceneView *scene, Search *search)
{
    SuspendedWalk *suspended = &search->suspended;
    const Grid *outer = scene->grids + search->outer;
    uint32_t id = read_word(outer->lists + suspended->first + lowest_bit(suspended->entered));
    suspended->entered &= suspended->entered - 1u;
    bool is_instance = outer->content == GRID_OF_INSTANCES;
    search->instance = is_instance ? id : (uint32_t)WORLD_INSTANCE;
    search->inner =
        is_instance ? read_word(&scene->instances[id].geometry) : outer->first_child + id;
}

DEVICE void resume_walk(const SuspendedWalk *suspended, Visit *visit)
{
    Walk *walk = &visit->walk;
    walk->position = suspended->position;
    walk->t = suspended->t_out;
    visit->t_min = suspended->t_out;
    if (suspended->untested > 0) {
        walk->t_end = minf(walk->t_end, walk->t);
        visit->t_min = suspended->t_in;
        visit->list.first = suspended->first + OBBS_AT_ONCE;
        visit->list.count = suspended->untested;
    }
}

/* In the space of the search's instance. Within a suspended grid, it is the ray that met the OBBs.
 */
DEVICE Ray ray_to_visit(const SceneView *scene, const Search *search)
{
    Approach approach = {search->ray.origin, 0.0f};
    if (is_suspended(search)) {
        approach = search->approach;
    }
    Ray ray = search->ray;
    ray.origin = approach.origin;
    ray.t_max = visit_t_max(search, approach.skipped);
    if (search->instance != WORLD_INSTANCE) {
        ray = ray_to_object(scene->instances + search->instance, ray);
    }
    return ray;
}

/* Sets the visit's grid and ray, and moves the search past that grid. False if there is none. */
DEVICE bool choose_grid(const SceneView *scene, Search *search, Visit *visit)
{
    bool is_inner = search->inner != NONE;
    uint32_t index = is_inner ? search->inner : search->outer;
    uint32_t next = NONE;
    visit->ray = ray_to_visit(scene, search);
    Approach approach = {visit->ray.origin, 0.0f};
    /* A suspended grid has been approached already, and its bundles share its bounds. */
    if (search->instance != WORLD_INSTANCE || !is_suspended(search)) {
        next = index;
        index = find_grid(scene->grids, &next, visit->ray, &approach);
    }
    visit->grid = scene->grids + (index == NONE ? 0 : index);
    visit->ray.origin = approach.origin;
    visit->t_offset = is_inner ? approach.skipped : 0.0f;
    search->content = index == NONE ? (uint32_t)GRID_OF_PRIMITIVES : visit->grid->content;
    if (is_inner) {
        search->inner = next;
    } else if (!is_suspended(search)) {
        search->outer = lists_obbs(search->content) ? index : next;
        search->approach = approach;
        visit->ray.t_max = visit_t_max(search, approach.skipped);
    }
    return index != NONE;
}

/* The search must not be settled. Each kind of visit takes the same path as far as it can, since a
 * warp begins all kinds at once. */
DEVICE Visit next_visit(const SceneView *scene, Search *search, uint32_t features)
{
    if (!(features & FEATURE_INSTANCES)) {
        return only_visit(scene, search, features);
    }
    if (search->inner == NONE) {
        search->instance = WORLD_INSTANCE;
        if (search->suspended.entered != 0) {
            enter_obb(scene, search);
        }
    }
    bool resumes = search->inner == NONE && is_suspended(search);
    Visit visit;
    bool has_grid = choose_grid(scene, search, &visit);
    begin_walk(scene, search, &visit, features);
    if (!has_grid) {
        visit.walk.t_end = -1.0f;
    } else if (resumes) {
        resume_walk(&search->suspended, &visit);
    }
    return visit;
}

/* Whether the ray enters an OBB after t_min, and within the leaf that the walk has just left. */
DEVICE bool enters_obb(const ShearedRay *sheared, Primitive obb, float t_min, float t_max)
{
    float t = intersect_obb(sheared, obb);
    return t > t_min && t <= t_max;
}

/* The t_max for the above. */
DEVICE float leaf_t_max(const Walk *walk)
{
    return minf(walk->t, walk->t_end);
}
