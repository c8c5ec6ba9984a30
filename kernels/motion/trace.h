/* Traces a ray among the instances that move, at its time. They are in none of the grids that the
 * search of kernels/grid/search.h meets, so a ray takes both in turn.
 *
 * Here too there are two levels. The outer grids are those of the time's slice. An instance that is
 * rigid has its geometry's own inner grids. One that deforms has a geometry for each key, whose
 * grids list each primitive wherever it passes on the way to the next key. */
#pragma once

#include "kernels/grid/trace.h"
#include "kernels/motion/pose.h"

/* A walk through the outer grids, which hands out the movements whose OBBs the ray enters. */
typedef struct {
    uint32_t next_grid; /* or NONE */
    const Grid *grid;
    Approach approach;
    Walk walk;
    List list;   /* what is left of its leaf's */
    float t_min; /* at which it entered that leaf */
} Sweep;

DEVICE Sweep sweep_begin(const SceneMotion *motion, uint32_t time)
{
    Sweep sweep;
    memset(&sweep, 0, sizeof sweep);
    sweep.next_grid = read_word(motion->first_grids + time_among_keys(time, motion->slices).key);
    return sweep;
}

/* Moves on to the next leaf. False if there is none within the ray's t_max. */
DEVICE bool sweep_step(const SceneMotion *motion, Sweep *sweep, Ray ray)
{
    sweep->t_min = maxf(sweep->t_min, sweep->walk.t);
    while (!walk_goes_on(&sweep->walk)) {
        uint32_t index = find_grid(motion->grids, &sweep->next_grid, ray, &sweep->approach);
        if (index == NONE) {
            return false;
        }
        sweep->grid = motion->grids + index;
        sweep->walk = walk_begin(sweep->grid, sweep->approach.origin, ray.direction,
                                 t_max_after(ray.t_max, sweep->approach.skipped));
        sweep->t_min = 0.0f;
    }
    sweep->list = walk_step(sweep->grid, &sweep->walk);
    return true;
}

/* NONE once there are no more. The ray enters an OBB in only one leaf, so none is given twice. */
DEVICE uint32_t next_movement(const SceneMotion *motion, Sweep *sweep, Ray ray)
{
    sweep->walk.t_end = minf(sweep->walk.t_end, t_max_after(ray.t_max, sweep->approach.skipped));
    ShearedRay sheared = shear_ray(ray.origin, ray.direction);
    for (;;) {
        while (sweep->list.count == 0) {
            if (!sweep_step(motion, sweep, ray)) {
                return NONE;
            }
        }
        uint32_t id = read_word(sweep->grid->lists + sweep->list.first++);
        sweep->list.count--;
        sheared.origin = rotate_axes(sweep->approach.origin, sheared.last_axis);
        Primitive obb = read_rows(sweep->grid->items + id, sheared.last_axis);
        if (enters_obb(&sheared, obb, sweep->t_min, leaf_t_max(&sweep->walk))) {
            return id;
        }
    }
}

/* A ray in the space of a moving instance. */
typedef struct {
    Ray ray;
    LocalRay local;
    uint32_t geometry;                /* that of the key before the ray's time */
    const Primitive *next_primitives; /* of the key after it; NULL if the instance is rigid */
    float fraction;                   /* of the way to those */
} PosedRay;

DEVICE PosedRay pose_ray(const SceneView *scene, uint32_t index, Ray ray, uint32_t time)
{
    Movement movement = read_aligned(scene->motion.movements + index);
    const Instance *instance = scene->instances + movement.instance;
    Matrix to_object = time == 0
                           ? read_matrix(&instance->to_object)
                           : invert_to_object(movement_to_world(&scene->motion, movement, time));
    KeyTime between = time_among_keys(time, movement.shape_segments);
    PosedRay posed;
    posed.ray = ray;
    posed.ray.origin = point_to_object(to_object, ray.origin);
    posed.ray.direction = map_vector(to_object, ray.direction);
    posed.geometry = read_word(&instance->geometry) + between.key;
    const Geometry *keys = scene->geometries + posed.geometry;
    Filter filter = {movement.instance | time, read_word(&instance->first_surface), ray.ignored,
                     ray.seed};
    float t_of_origin =
        quick_divide(max_component(abs3(ray.origin)), max_component(abs3(ray.direction)));
    LocalRay local = {shear_ray(posed.ray.origin, posed.ray.direction), filter, 0.0f, t_of_origin,
                      keys[0].primitives};
    posed.local = local;
    posed.next_primitives = movement.shape_segments > 0 ? keys[1].primitives : NULL;
    posed.fraction = between.fraction;
    return posed;
}

/* With the axes of the sheared ray. */
DEVICE PrimitiveVectors read_posed(const PosedRay *posed, uint32_t id)
{
    uint32_t axis = posed->local.sheared.last_axis;
    PrimitiveVectors p = primitive_read_rotated(posed->local.primitives + id, axis);
    if (!posed->next_primitives) {
        return p;
    }
    return blend_primitives(p, primitive_read_rotated(posed->next_primitives + id, axis),
                            posed->fraction);
}

/* Of hits that tie, the lowest instance wins, with the world last, and then the lowest primitive.
 * So the order of the tests does not matter. */
DEVICE bool precedes_moving(Hit hit, Hit old)
{
    if (old.primitive == NONE || hit.t != old.t) {
        return old.primitive == NONE || hit.t < old.t;
    }
    return hit.instance != old.instance ? hit.instance - 1u < old.instance - 1u
                                        : hit.primitive < old.primitive;
}

DEVICE void test_posed(const SceneView *scene, const PosedRay *posed, uint32_t id, Hit *hit,
                       TraceGoal goal, uint32_t features)
{
    const LocalRay *local = &posed->local;
    PrimitiveVectors p = read_posed(posed, id);
    Intersection intersection = test_primitive(scene, p, id, local, hit->t, goal, features);
    Hit found = {intersection.t, intersection.uv, id, local->filter.instance};
    if (intersection.t > 0.0f && precedes_moving(found, *hit)) {
        *hit = found;
    }
}

DEVICE bool is_settled(Hit hit, TraceGoal goal)
{
    return goal == FIND_ANY && hit.primitive != NONE;
}

DEVICE void visit_posed(const SceneView *scene, PosedRay *posed, Hit *hit, TraceGoal goal,
                        uint32_t features)
{
    Ray ray = posed->ray;
    for (uint32_t next = posed->geometry; !is_settled(*hit, goal);) {
        Approach approach = {ray.origin, 0.0f};
        ray.t_max = hit->t;
        uint32_t index = find_grid(scene->grids, &next, ray, &approach);
        if (index == NONE) {
            return;
        }
        const Grid *grid = scene->grids + index;
        posed->local.sheared.origin = rotate_axes(approach.origin, posed->local.sheared.last_axis);
        posed->local.t_offset = approach.skipped;
        Walk walk =
            walk_begin(grid, approach.origin, ray.direction, t_max_after(hit->t, approach.skipped));
        while (walk_goes_on(&walk) && !is_settled(*hit, goal)) {
            List list = walk_step(grid, &walk);
            for (uint32_t i = 0; i < list.count; i++) {
                test_posed(scene, posed, read_word(grid->lists + list.first + i), hit, goal,
                           features);
            }
            walk.t_end = minf(walk.t_end, t_max_after(hit->t, approach.skipped));
        }
    }
}

/* Gives the nearer of `hit` and what the ray meets that moves. `hit.t` is the ray's limit. */
DEVICE Hit trace_moving(const SceneView *scene, Ray ray, uint32_t time, Hit hit, TraceGoal goal,
                        uint32_t features)
{
    const SceneMotion *motion = &scene->motion;
    features |= FEATURE_INSTANCES | FEATURE_MOTION;
    for (uint32_t i = motion->first_plane; i < motion->count; i++) {
        PosedRay posed = pose_ray(scene, i, ray, time);
        test_posed(scene, &posed, 0, &hit, goal, features);
    }
    Sweep sweep = sweep_begin(motion, time);
    while (!is_settled(hit, goal)) {
        ray.t_max = hit.t;
        uint32_t movement = next_movement(motion, &sweep, ray);
        if (movement == NONE) {
            break;
        }
        PosedRay posed = pose_ray(scene, movement, ray, time);
        visit_posed(scene, &posed, &hit, goal, features);
    }
    return hit;
}

DEVICE_CALL Hit nearest_moving(const SceneView *scene, Ray ray, uint32_t time, Hit hit)
{
    return trace_moving(scene, ray, time, hit, FIND_NEAREST, scene->features);
}

/* The same, where no surface is cut out. */
DEVICE_CALL Hit nearest_moving_closed(const SceneView *scene, Ray ray, uint32_t time, Hit hit)
{
    return trace_moving(scene, ray, time, hit, FIND_NEAREST,
                        FEATURE_CURVED | FEATURE_HIT_FILTER | FEATURE_FILLED_CUT_OUTS);
}

/* The nearer of a ray's hit among what is still, and any such hit. */
DEVICE Hit with_moving_closed(const SceneView *scene, Ray ray, uint32_t time, Hit still)
{
    return scene->motion.count > 0 ? nearest_moving_closed(scene, ray, time, still) : still;
}

/* The nearest hit in the whole scene, for a thread that traces its own ray. */
DEVICE_CALL Hit trace_at_time(const SceneView *scene, Ray ray, uint32_t time)
{
    Hit hit = trace_ray(scene, ray, FIND_NEAREST, scene->trace_features);
    return scene->motion.count > 0 ? nearest_moving(scene, ray, time, hit) : hit;
}
