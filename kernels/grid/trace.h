/* One ray, traced by one thread. This is how the CPU does it; a card shares each warp's primitive
 * tests among its lanes, in src/device/warp_trace.cu. */
#pragma once

#include "kernels/grid/search.h"

typedef enum { FIND_NEAREST, FIND_ANY } TraceGoal;

/* Of equally near primitives the lowest id wins, so the order of the tests does not matter. */
DEVICE void run_visit(const SceneView *scene, Search *search, Visit *visit, TraceGoal goal,
                      uint32_t features)
{
    const Geometry *geometry = visit->geometry;
    Crossing nearest = crossing_at(visit->t_max, vec2(0.0f, 0.0f));
    uint32_t nearest_id = NONE;
    while (walk_goes_on(&visit->walk)) {
        List list = walk_step(&geometry->grid, &visit->walk);
        for (uint32_t i = 0; i < list.count; i++) {
            uint32_t id = read_word(geometry->grid.lists + list.first + i);
            Crossing crossing = test_primitive(scene, geometry->primitives, id, &visit->probe,
                                               visit->filter, nearest.t, features);
            if (crossing.t > 0.0f && (crossing.t < nearest.t || id < nearest_id)) {
                nearest = crossing;
                nearest_id = id;
                visit->walk.t_end = goal == FIND_ANY ? -1.0f : minf(visit->walk.t_end, nearest.t);
            }
        }
    }
    if (nearest_id != NONE) {
        search_record(search, visit->place, nearest, nearest_id);
    }
}

DEVICE bool search_is_settled(const Search *search, TraceGoal goal)
{
    return search->stage == SEARCH_OVER || (goal == FIND_ANY && search->hit.primitive != NONE);
}

DEVICE Hit trace_ray(const SceneView *scene, Ray ray, TraceGoal goal, uint32_t features)
{
    Search search;
    Visit visit;
    search_begin(scene, &search, ray, features);
    while (!search_is_settled(&search, goal) && search_next(scene, &search, &visit, features)) {
        run_visit(scene, &search, &visit, goal, features);
    }
    return search.hit;
}
