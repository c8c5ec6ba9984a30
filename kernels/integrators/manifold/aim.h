/* The first stage of manifold sampling, which traces nothing. It passes on the few receivers whose
 * seeds may meet glass. */
#pragma once

#include "kernels/integrators/manifold/query.h"
#include "kernels/integrators/manifold/seeds.h"

DEVICE void queue_for_stage(const Wave *wave, ManifoldStage stage, uint32_t index)
{
    wave->manifold.queues[stage][claim_slot(&wave->counts->manifold[stage].value)] = index;
}

/* There all its light comes through glass. */
DEVICE bool is_in_solid(const Query *query)
{
    return owners_of(query->wave->scene.volumes, query->path.volume_stack).solid != NO_VOLUME;
}

DEVICE float total_versine_at(const Query *query)
{
    return total_versine(&query->wave->scene.glass, receiver_context(&query->receiver));
}

/* How many random seeds the receiver deserves at most, by what its light will count for. */
DEVICE float most_seeds(const Query *query)
{
    const float at_full_throughput = 4.0f;
    const Path *path = &query->path;
    float ior = ior_around(query->wave->scene.volumes, path->volume_stack, NO_VOLUME, true);
    return at_full_throughput * minf(max_component(path->throughput) * square(ior), 1.0f);
}

/* The plan's seed number `i`, for any i below its count. False if it is not drawn, or cannot meet
 * glass. The seeds are a lattice, shifted by the query's random numbers. */
DEVICE bool draw_seed(const Query *query, const SeedPlan *plan, uint32_t i, Vec3 *seed)
{
    const Vec2 stride = {0.7548777f, 0.5698403f};
    const SmoothGlass *glass = &query->wave->scene.glass;
    LightSampleContext context = receiver_context(&query->receiver);
    float choice =
        quick_divide((float)i + sample_pair(query->sampler, QUERY_CHOICES).y, plan->count);
    if (!(choice < 1.0f && plan->total_versine > 0.0f)) {
        return false;
    }
    Vec2 u = sample_pair(query->sampler, QUERY_SEED);
    u = vec2(fmaf(stride.x, (float)i, u.x), fmaf(stride.y, (float)i, u.y));
    *seed = sample_seed(glass, context, plan, choice, vec2(u.x - floorf(u.x), u.y - floorf(u.y)));
    return is_above_horizon(&query->receiver, *seed) &&
           box_in_the_way(glass, context.position, *seed, INFINITY) != NONE;
}

/* False if the plan gives no seed. */
DEVICE bool queue_random_seeds(const Query *query, uint32_t index, const SeedPlan *plan)
{
    for (uint32_t i = 0; (float)i < plan->count; i++) {
        Vec3 unused;
        if (draw_seed(query, plan, i, &unused)) {
            query->wave->manifold.connections[index].plan = *plan;
            queue_for_stage(query->wave, MANIFOLD_RANDOM, index);
            return true;
        }
    }
    return false;
}

/* Glass that is not in the way of the light sends the receiver little, and the less the smaller it
 * looks. */
DEVICE SeedPlan plan_for_stray_light(const Query *query)
{
    SeedPlan plan = {most_seeds(query), 0.0f, straight_direction(query), total_versine_at(query),
                     false};
    plan.count *= minf(0.5f * plan.total_versine, 0.0625f);
    return plan;
}

/* Between the receiver and its target. */
DEVICE uint32_t box_before_target(const Query *query)
{
    Vec3 position = query->receiver.position;
    return box_in_the_way(&query->wave->scene.glass, position,
                          toward_target(&query->target, position),
                          query->target.kind == TARGET_DISTANT ? INFINITY : 1.0f);
}

DEVICE Solution no_solution(void)
{
    Solution solution;
    memset(&solution, 0, sizeof solution);
    return solution;
}

/* For each receiver. */
DEVICE void aim_receiver(const Wave *wave, uint32_t index, uint32_t features)
{
    Query query;
    query_init(&query, wave, index, features);
    if (query.target.kind == TARGET_NONE) {
        return;
    }
    if (is_above_horizon(&query.receiver, straight_direction(&query)) &&
        box_before_target(&query) != NONE) {
        queue_for_stage(wave, MANIFOLD_STRAIGHT, index);
        return;
    }
    SeedPlan plan = plan_for_stray_light(&query);
    if (queue_random_seeds(&query, index, &plan)) {
        wave->manifold.connections[index].straight = no_solution();
    }
}
