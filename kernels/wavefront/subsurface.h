/* Random-walk subsurface scattering. A path that enters a shape scatters isotropically in a medium
 * until it meets the shape's surface again, and other shapes are not there for it. Chiang, Kutz and
 * Burley, "Practical and Controllable Subsurface Scattering for Production Path Tracing", 2016.
 *
 * A walk has many short rays, and a round for each would be slow. So its thread traces them itself,
 * and leaves the rest of a long walk to the next round. */
#pragma once

#include "kernels/geometry/interaction.h"
#include "kernels/medium/distance.h"
#include "kernels/motion/trace.h"
#include "kernels/wavefront/radiance.h"

/* A call, so that the traversal is compiled once. A card's kernel that only walks defines this as
 * DEVICE, since a call would send its walks out of their registers. */
#ifndef WALK_ENTRY
#define WALK_ENTRY DEVICE_CALL
#endif

/* The trace features that a walk's rays heed. `shapes`, below, are those of them that the kernel
 * has code for. */
enum { WALK_SHAPES = FEATURE_CURVED | FEATURE_INSTANCES | FEATURE_OPENED | FEATURE_PLANE_TREE };

typedef enum { STAYS_INSIDE, LEAVES_SHAPE, IS_ABSORBED } StepOutcome;

WALK_ENTRY Hit trace_still_inside(const SceneView *scene, Vec3 origin, Vec3 direction, float t_max,
                                  uint32_t shapes)
{
    Ray ray = {origin, direction, t_max, SURFACE_NOT_IN_WALKS, 0};
    return trace_ray(scene, ray, FIND_NEAREST,
                     (scene->trace_features & shapes & WALK_SHAPES) | FEATURE_HIT_FILTER |
                         FEATURE_FILLED_CUT_OUTS);
}

DEVICE Hit trace_inside(const SceneView *scene, Vec3 origin, Vec3 direction, float t_max,
                        uint32_t time, uint32_t shapes, uint32_t features)
{
    Ray ray = {origin, direction, t_max, SURFACE_NOT_IN_WALKS, 0};
    Hit hit = trace_still_inside(scene, origin, direction, t_max, shapes);
    return features & FEATURE_MOTION ? with_moving_closed(scene, ray, time, hit) : hit;
}

/* Where two shapes touch, the ray that enters one has left the other, whose face it has skipped. */
DEVICE bool has_skipped_a_back(const SceneView *scene, const SurfaceInteraction *entered,
                               uint32_t time, uint32_t shapes, uint32_t features)
{
    HitPoint point = entered->point;
    float reach = 8.0f * point.error_bound + 16.0f * ULP * entered->hit.t;
    Hit hit = trace_inside(scene, offset_ray_origin(point, negate(point.normal)), point.normal,
                           reach, time, shapes, features);
    if (hit.primitive == NONE) {
        return false;
    }
    SurfaceInteraction behind;
    interaction_init(&behind, scene, hit, features);
    return (behind.surface->flags & SURFACE_SUBSURFACE) &&
           dot(behind.point.normal, point.normal) < 0.0f;
}

/* Shapes that scatter inside and overlap are one body. Glass and media are only kept track of. */
DEVICE StepOutcome meet_surface(const SceneView *scene, Path *path, SubsurfaceWalk *walk, Hit hit,
                                uint32_t time, uint32_t shapes, uint32_t features)
{
    SurfaceInteraction interaction;
    interaction_init(&interaction, scene, hit, features);
    const Surface *surface = interaction.surface;
    bool is_entering = dot(path->direction, interaction.point.normal) < 0.0f;
    if (!(surface->flags & SURFACE_SUBSURFACE)) {
        path->volume_stack = volume_stack_cross(path->volume_stack, surface->volume, is_entering);
    } else if (is_entering) {
        walk->depth += has_skipped_a_back(scene, &interaction, time, shapes, features) ? 0 : 1;
    } else if (--walk->depth == 0) {
        return LEAVES_SHAPE;
    }
    path->origin = offset_ray_origin(interaction.point, path->direction);
    return STAYS_INSIDE;
}

DEVICE StepOutcome scatter_inside(Path *path, const SubsurfaceWalk *walk, Sampler sampler,
                                  float distance)
{
    path->origin = add_scaled(path->origin, path->direction, distance);
    path->direction =
        sample_cone(sample_pair(sampler, step_dimension(path->steps, DIMENSION_SCATTER)), 2.0f);
    float survival =
        minf(quick_divide(max_component(path->throughput), walk->roulette_threshold), 1.0f);
    path->throughput = scale(path->throughput, quick_inverse(survival));
    uint32_t bits = sample_bits(sampler, step_dimension(path->steps, DIMENSION_ROULETTE));
    return unit_float(bits) < survival ? STAYS_INSIDE : IS_ABSORBED;
}

/* One free path. `hit` is where it ends, if that is on a surface. */
DEVICE StepOutcome take_free_path(const SceneView *scene, Path *path, SubsurfaceWalk *walk,
                                  Sampler sampler, uint32_t time, Hit *hit, uint32_t shapes,
                                  uint32_t features)
{
    Medium medium = {walk->absorption, walk->scattering, 0.0f};
    Vec2 u = sample_pair(sampler, step_dimension(path->steps, DIMENSION_DISTANCE));
    float distance = sample_free_path(&medium, path->throughput, u);
    /* A point within rounding error of the surface might be outside it, and the walk lost. */
    *hit = trace_inside(scene, path->origin, path->direction, distance + walk->margin, time, shapes,
                        features);
    hit->t = minf(hit->t, distance);
    bool scatters = hit->primitive == NONE;
    path->throughput =
        mul(path->throughput, free_path_weight(&medium, path->throughput, hit->t, scatters));
    if (!(max_component(path->throughput) > 0.0f) || path->steps == MAX_STEPS) {
        return IS_ABSORBED;
    }
    if (features & FEATURE_TRANSIENT) {
        path->length += optical_length(scene, path->volume_stack, hit->t);
    }
    return scatters ? scatter_inside(path, walk, sampler, hit->t)
                    : meet_surface(scene, path, walk, *hit, time, shapes, features);
}

/* A walk as a thread has it during one round. */
typedef struct {
    Path path;
    SubsurfaceWalk walk;
    Sampler sampler;
    uint32_t time;
    uint32_t steps_left; /* in this round */
    StepOutcome outcome; /* of the last step, */
    Hit hit;             /* and where that ended, if on a surface */
} Walker;

/* For the path in `slot`. A pass waits for its longest walk, so a full wave takes few steps a
 * round. In the tail of a batch, it is the rounds that cost. The steps' random numbers are the same
 * either way. */
DEVICE Walker walker_of(const Wave *wave, uint32_t slot, Path path, uint32_t features)
{
    uint32_t steps = wave->counts->paths > 1u << 17 ? 16 : 256;
    Walker walker = {path,
                     wave->paths.walk[slot],
                     path_sampler(wave, path.number),
                     path_time(wave, path.number, features),
                     steps,
                     STAYS_INSIDE,
                     no_hit(0.0f)};
    return walker;
}

/* Takes one step. False if that is its last in this round. */
DEVICE bool advance_walker(const SceneView *scene, Walker *walker, uint32_t shapes,
                           uint32_t features)
{
    walker->outcome = take_free_path(scene, &walker->path, &walker->walk, walker->sampler,
                                     walker->time, &walker->hit, shapes, features);
    bool goes_on = walker->outcome == STAYS_INSIDE && --walker->steps_left > 0;
    walker->path.steps += goes_on ? 1 : 0;
    return goes_on;
}

/* Takes all of this round's steps, for the path in `slot`. */
DEVICE Walker walk_inside(const Wave *wave, uint32_t slot, Path path, uint32_t features)
{
    Walker walker = walker_of(wave, slot, path, features);
    while (advance_walker(&wave->scene, &walker, WALK_SHAPES, features)) {
    }
    return walker;
}

/* After a round's last step. True if the walk leaves the shape; one that goes on is queued. */
DEVICE bool end_round_of_walk(const Wave *wave, Walker *walker, uint32_t features)
{
    if (walker->outcome == STAYS_INSIDE) {
        continue_random_walk(wave, &walker->path, walker->walk, features);
    }
    return walker->outcome == LEAVES_SHAPE;
}

/* Queues a camera path's walk for what comes next: its exit, or the next round. */
DEVICE void queue_walker(const Wave *wave, uint32_t slot, Walker *walker, uint32_t features)
{
    if (end_round_of_walk(wave, walker, features)) {
        store_path(&wave->paths, slot, &walker->path, features);
        store_hit(&wave->hits, slot, walker->hit, features);
        queue_for_shading(wave, slot, SHADE_WALK_EXIT);
    }
}

/* For each path of SHADE_SUBSURFACE: the plain form of src/device/cuda/shade_subsurface.cu. */
DEVICE void shade_subsurface(const Wave *wave, uint32_t i, uint32_t features)
{
    uint32_t slot = wave->sorted[SHADE_SUBSURFACE][i];
    Walker walker = walk_inside(wave, slot, load_path(&wave->paths, slot, features), features);
    queue_walker(wave, slot, &walker, features);
}
