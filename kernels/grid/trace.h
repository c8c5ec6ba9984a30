/* One ray, traced by one thread: the plain form, and the reference for the two that the passes use.
 * src/device/cuda/warp_trace.cu shares a warp's tests among its lanes, and src/device/cpu/trace.c
 * steps many rays together. */
#pragma once

#include "kernels/grid/visit.h"

DEVICE LocalRay local_ray_of(const Visit *visit)
{
    LocalRay local = {shear_ray(visit->ray.origin, visit->ray.direction), visit->filter,
                      visit->t_offset, visit->t_rounded, visit->grid->items};
    return local;
}

/* Tests an id from a list of primitives, opened or not. */
DEVICE Intersection test_listed(const SceneView *scene, const Visit *visit, LocalRay local,
                                uint32_t id, float t_max, TraceGoal goal, uint32_t features)
{
    if ((features & FEATURE_OPENED) && visit->grid->content == GRID_OF_OPENED) {
        local = ray_in_opened(scene, opened_instance(id, scene->opened_primitive_bits), visit->ray,
                              visit->t_rounded);
        id = opened_primitive(id, scene->opened_primitive_bits);
        if (local.t_offset < 0.0f) {
            return no_intersection();
        }
    }
    PrimitiveVectors p = primitive_read_rotated(local.primitives + id, local.sheared.last_axis);
    return test_primitive(scene, p, id, &local, t_max, goal, features);
}

/* Of equally near primitives the lowest id wins, so the order of the tests does not matter. The
 * intersection was tested with the nearest's t as its limit. */
DEVICE bool is_nearer(Intersection intersection, uint32_t id, Intersection nearest,
                      uint32_t nearest_id)
{
    return intersection.t > 0.0f && (intersection.t < nearest.t || id < nearest_id);
}

/* Where a walk may end, once it has found a hit at this offset t. */
DEVICE float t_end_after_hit(float t_end, float t, float t_offset, TraceGoal goal,
                             uint32_t features)
{
    if (goal == FIND_ANY) {
        return -1.0f;
    }
    return minf(t_end, features & FEATURE_INSTANCES ? t_max_after(t, t_offset) : t);
}

DEVICE void visit_primitives(const SceneView *scene, Search *search, Visit *visit, TraceGoal goal,
                             uint32_t features)
{
    LocalRay local = local_ray_of(visit);
    Walk *walk = &visit->walk;
    Intersection nearest = intersection_at(visit->ray.t_max, vec2(0.0f, 0.0f));
    uint32_t nearest_id = NONE;
    while (walk_goes_on(walk)) {
        List list = walk_step(visit->grid, walk);
        for (uint32_t i = 0; i < list.count; i++) {
            uint32_t id = read_word(visit->grid->lists + list.first + i);
            Intersection intersection =
                test_listed(scene, visit, local, id, nearest.t, goal, features);
            if (is_nearer(intersection, id, nearest, nearest_id)) {
                nearest = intersection;
                nearest_id = id;
                walk->t_end =
                    t_end_after_hit(walk->t_end, nearest.t, visit->t_offset, goal, features);
            }
        }
    }
    if (nearest_id != NONE) {
        search_record_hit(scene, search, nearest, nearest_id, features);
    }
}

/* A bit for each of the first OBBS_AT_ONCE in the list that the ray enters within t_max. */
DEVICE uint32_t test_obbs(const Visit *visit, const ShearedRay *sheared, List list, float t_max)
{
    uint32_t entered = 0;
    for (uint32_t i = 0; i < min_word(list.count, OBBS_AT_ONCE); i++) {
        uint32_t id = read_word(visit->grid->lists + list.first + i);
        Primitive obb = read_rows(visit->grid->items + id, sheared->last_axis);
        entered |= (uint32_t)enters_obb(sheared, obb, visit->t_min, t_max) << i;
    }
    return entered;
}

DEVICE void visit_obbs(const SceneView *scene, Search *search, Visit *visit)
{
    ShearedRay sheared = shear_ray(visit->ray.origin, visit->ray.direction);
    Walk *walk = &visit->walk;
    List list = visit->list;
    uint32_t entered = test_obbs(visit, &sheared, list, leaf_t_max(walk));
    while (walk_goes_on(walk) && entered == 0 && list.count <= OBBS_AT_ONCE) {
        list = walk_step(visit->grid, walk);
        entered = test_obbs(visit, &sheared, list, leaf_t_max(walk));
    }
    search_record_obbs(scene, search, walk->position, walk->t, list, entered);
}

DEVICE Hit trace_ray(const SceneView *scene, Ray ray, TraceGoal goal, uint32_t features)
{
    Search search;
    memset(&search, 0, sizeof search);
    search_begin(scene, &search, ray, intersect_loose(scene, &ray, goal, features));
    while (!search_is_settled(&search, goal, features)) {
        Visit visit = next_visit(scene, &search, features);
        if ((features & FEATURE_INSTANCES) && lists_obbs(search.content)) {
            visit_obbs(scene, &search, &visit);
        } else {
            visit_primitives(scene, &search, &visit, goal, features);
        }
        search_end_visit(scene, &search, features);
    }
    return search.hit;
}
