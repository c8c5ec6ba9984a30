/* The world's primitives that are in no grid: infinite planes, and a few others that are cheaper to
 * test than to visit. Every ray tests them first. */
#pragma once

#include "kernels/grid/filter.h"

DEVICE Hit no_hit(float t_max)
{
    Hit hit = {t_max, {0.0f, 0.0f}, NONE, WORLD_INSTANCE};
    return hit;
}

/* Makes the primitive the hit, if it is nearer or wins a tie. */
DEVICE void test_loose(const SceneView *scene, uint32_t id, bool wins_ties, const Ray *ray,
                       const ShearedRay *sheared, Hit *hit, TraceGoal goal, uint32_t features)
{
    Filter filter = {WORLD_INSTANCE, scene->first_world_surface, ray->ignored, ray->seed};
    PrimitiveVectors p = primitive_read_rotated(scene->world.primitives + id, sheared->last_axis);
    LocalRay local = {*sheared, filter, 0.0f, 0.0f, scene->world.primitives};
    Intersection intersection = test_primitive(scene, p, id, &local, hit->t, goal, features);
    if (intersection.t > 0.0f && (wins_ties || intersection.t < hit->t)) {
        hit->t = intersection.t;
        hit->uv = intersection.uv;
        hit->primitive = id;
    }
}

/* The later plane wins a tie, as it would in the list. */
DEVICE void intersect_plane_tree(const SceneView *scene, const Ray *ray, const ShearedRay *sheared,
                                 Hit *hit, TraceGoal goal, uint32_t features)
{
    const PlaneTree *tree = &scene->plane_tree;
    uint32_t node = 0;
    for (uint32_t id = guess_plane(tree, ray->origin, ray->direction); id != NONE;
         id = find_plane(tree, &node, ray->origin, ray->direction, hit->t)) {
        bool wins_ties = hit->primitive == NONE || id > hit->primitive;
        test_loose(scene, id, wins_ties, ray, sheared, hit, goal, features);
    }
}

DEVICE Hit intersect_loose(const SceneView *scene, const Ray *ray, TraceGoal goal,
                           uint32_t features)
{
    Hit hit = no_hit(ray->t_max);
    ShearedRay sheared = shear_ray(ray->origin, ray->direction);
    uint32_t first_listed = 0;
    if (features & FEATURE_PLANE_TREE) {
        first_listed = scene->plane_tree.plane_count;
    }
    if (first_listed > 0) {
        intersect_plane_tree(scene, ray, &sheared, &hit, goal, features);
    }
    const LooseBoxes *boxes = &scene->loose_boxes;
    uint32_t met = cull_loose(boxes, ray->origin, ray->direction, hit.t);
    for (uint32_t i = first_listed; i < boxes->first || met != 0; i++) {
        if (i >= boxes->first) {
            i = boxes->first + lowest_bit(met);
            met &= met - 1u;
        }
        test_loose(scene, read_word(scene->loose + i), true, ray, &sheared, &hit, goal, features);
    }
    return hit;
}
