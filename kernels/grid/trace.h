/* One ray, traced by one thread: the plain form, and the reference for the two that the passes use.
 * src/device/cuda/warp_trace.cu shares a warp's tests among its lanes, and src/device/cpu/trace.c
 * steps many rays together. */
#pragma once

#include "kernels/grid/search.h"

typedef enum { FIND_NEAREST, FIND_ANY } TraceGoal;

DEVICE Intersection test_listed(const SceneView *scene, const Search *search, const Visit *visit,
                                uint32_t id, float t_max, uint32_t features)
{
    Primitive rows = read_rows(visit->geometry->primitives + id, visit->sheared.last_axis);
    if (is_among_obbs(visit->place, features)) {
        return test_obb(rows, id, &visit->sheared, search->entered, t_max);
    }
    return test_primitive(scene, primitive_vectors(rows), id, &visit->sheared, visit->filter, t_max,
                          features);
}

/* Of equally near primitives the lowest id wins, so the order of the tests does not matter. The
 * intersection was tested with the nearest's t as its limit. */
DEVICE bool is_nearer(Intersection intersection, uint32_t id, Intersection nearest,
                      uint32_t nearest_id)
{
    return intersection.t > 0.0f && (intersection.t < nearest.t || id < nearest_id);
}

/* Whether the first intersection found ends the visit. OBBs must be entered in order. */
DEVICE bool takes_any(TraceGoal goal, VisitPlace place, uint32_t features)
{
    return goal == FIND_ANY && !is_among_obbs(place, features);
}

DEVICE void run_visit(const SceneView *scene, Search *search, Visit *visit, TraceGoal goal,
                      uint32_t features)
{
    const Grid *grid = &visit->geometry->grid;
    bool one_is_enough = takes_any(goal, visit->place, features);
    Intersection nearest = intersection_at(visit->t_max, vec2(0.0f, 0.0f));
    uint32_t nearest_id = NONE;
    while (walk_goes_on(&visit->walk)) {
        List list = walk_step(grid, &visit->walk);
        for (uint32_t i = 0; i < list.count; i++) {
            uint32_t id = read_word(grid->lists + list.first + i);
            Intersection intersection = test_listed(scene, search, visit, id, nearest.t, features);
            if (is_nearer(intersection, id, nearest, nearest_id)) {
                nearest = intersection;
                nearest_id = id;
                visit->walk.t_end = one_is_enough ? -1.0f : minf(visit->walk.t_end, nearest.t);
            }
        }
    }
    if (nearest_id != NONE) {
        search_record(search, visit->place, nearest, nearest_id, features);
    }
}

DEVICE bool search_is_settled(const Search *search, TraceGoal goal)
{
    return search->stage == SEARCH_OVER || (goal == FIND_ANY && search->hit.primitive != NONE);
}

DEVICE Hit trace_ray(const SceneView *scene, Ray ray, TraceGoal goal, uint32_t features)
{
    Search search = search_begin(scene, ray, intersect_loose(scene, &ray, features), features);
    while (!search_is_settled(&search, goal)) {
        Visit visit = next_visit(scene, &search, features);
        run_visit(scene, &search, &visit, goal, features);
    }
    return search.hit;
}
