/* Manifold sampling: next-event estimation through smooth solid glass, for lights that are too
 * sharp for BSDF samples to find. ownership.h says which light that is. After a round's shading,
 * each receiver samples one such light, and goes through the stages that it needs:
 *
 *   aim       asks whether glass may be in the way, or near (aim.h);
 *   straight  walks from the seed that points at the light, as in Hanika, Droske and Fascione,
 *             "Manifold Next Event Estimation", 2015. Behind a pane or a bulb that finds nearly all
 *             the light, without noise;
 *   random    walks from a few random seeds and types of chain, which can lead to any other
 *             solution, as in Zeltner, Georgiev and Jakob, "Specular Manifold Sampling", 2020;
 *   weigh     estimates 1 over the probability of finding that one;
 *   shade     applies the receiver's BSDF (shade.h).
 *
 * The middle three trace their own rays. They share one kernel, so the solver is compiled once. */
#pragma once

#include "kernels/integrators/manifold/aim.h"
#include "kernels/integrators/manifold/solve.h"

/* See walk_manifold. */
enum { STRAIGHT_PATIENCE = 6, RANDOM_PATIENCE = 2 };

DEVICE bool is_lit(const Solution *solution)
{
    return max_component(solution->radiance) > 0.0f;
}

/* Such glass may fold the light over, so that it arrives along several chains. */
DEVICE bool focuses(const Chain *chain)
{
    return chain->turning > 0.0f && fabsf(magnification(chain) - 1.0f) > 0.1f;
}

/* Under water, the pool's edge may hide the light from the straight seed but not from a steeper
 * one. */
DEVICE bool shoot_toward_light(const Query *query, Shot *shot)
{
    Vec3 seed = straight_direction(query);
    int seeds = is_in_solid(query) && has_normal(receiver_context(&query->receiver)) ? 2 : 1;
    NO_UNROLL
    for (int i = 0; i < seeds; i++) {
        if (shoot_through(query, seed, shot)) {
            return true;
        }
        seed = normalize(add(seed, query->receiver.normal));
    }
    return false;
}

/* Any rule may choose the straight solution, since the random seeds find all the others. They are
 * few where it leaves only faint reflections to them. */
DEVICE void solve_straight(const Query *query, uint32_t index, uint32_t features)
{
    const float share_for_reflections = 1.0f / 16.0f;
    Shot shot;
    bool has_chain = shoot_toward_light(query, &shot);
    bool is_behind_glass = has_chain || step_size(shot.escape) > 0.0f || is_in_solid(query);
    bool is_solved = has_chain && walk_manifold(query, &shot, STRAIGHT_PATIENCE);
    Connection *connection = query->wave->manifold.connections + index;
    connection->straight = is_solved ? finish_solution(query, &shot, features) : no_solution();
    connection->random.radiance = broadcast(0.0f);
    if (is_lit(&connection->straight)) {
        queue_for_stage(query->wave, MANIFOLD_SHADE, index);
    }
    SeedPlan plan = plan_for_stray_light(query);
    if (is_behind_glass) {
        plan.seeks_reflections = is_solved && !focuses(&shot.chain);
        plan.count = most_seeds(query) * (plan.seeks_reflections ? share_for_reflections : 1.0f);
        plan.near_share = 0.5f;
        plan.center = is_solved ? shot.start : plan.center;
    }
    queue_random_seeds(query, index, &plan);
}

/* A walk seldom succeeds from further off than the glass is large, or than its normals turn by two
 * radians. */
DEVICE float basin_versine(const SeedPlan *plan, const Chain *chain)
{
    return minf(minf(2.0f * plan->total_versine, 0.5f),
                quick_divide(1.5f, maxf(square(chain->turning), 1e-3f)));
}

/* The solution that a random seed leads to, unless the straight one has found it. Its radiance is
 * divided by the density of the seed and of the type. */
DEVICE Solution solution_from_seed(const Query *query, const Connection *connection, Vec3 seed,
                                   uint32_t features)
{
    ChainType any = {0, 0};
    Shot shot;
    TypeRule rule = connection->plan.seeks_reflections ? TYPE_REFLECTIVE : TYPE_RANDOM;
    if (!shoot(query, seed, rule, any, &shot)) {
        return no_solution();
    }
    float type_probability = shot.probability;
    if (!walk_manifold(query, &shot, RANDOM_PATIENCE) ||
        has_reached(&shot, &connection->straight)) {
        return no_solution();
    }
    SeedCone basin = {shot.start, basin_versine(&connection->plan, &shot.chain)};
    float pdf =
        type_probability * seed_pdf(&query->wave->scene.glass, receiver_context(&query->receiver),
                                    &connection->plan, seed);
    if (!is_in_cone(basin, seed) || !(pdf > 0.0f)) {
        return no_solution();
    }
    Solution solution = finish_solution(query, &shot, features);
    solution.radiance = scale(solution.radiance, quick_inverse(pdf));
    solution.basin_versine = basin.versine;
    return solution;
}

/* Weighing is slow, so one solution is kept, by reservoir sampling on what each may be worth. */
DEVICE void solve_random(const Query *query, uint32_t index, uint32_t features)
{
    Connection *connection = query->wave->manifold.connections + index;
    float u = unit_float(sample_bits(query->sampler, QUERY_RESERVOIR_BITS));
    float total = 0.0f;
    float kept = 0.0f;
    for (uint32_t i = 0; (float)i < connection->plan.count; i++) {
        Vec3 seed;
        if (!draw_seed(query, &connection->plan, i, &seed)) {
            continue;
        }
        Solution solution = solution_from_seed(query, connection, seed, features);
        float worth = is_lit(&solution)
                          ? quick_divide(average(solution.radiance), solution.basin_versine)
                          : 0.0f;
        total += worth;
        if (worth > 0.0f && (kept == 0.0f || choose(&u, quick_divide(worth, total)))) {
            connection->random = solution;
            connection->seed = seed;
            kept = worth;
        }
    }
    if (kept > 0.0f) {
        connection->random.radiance = scale(connection->random.radiance, quick_divide(total, kept));
        queue_for_stage(query->wave, MANIFOLD_WEIGH, index);
    }
}

DEVICE bool leads_to(const Query *query, Vec3 seed, const Solution *solution)
{
    Shot shot;
    return shoot(query, seed, TYPE_REPLAYED, solution->type, &shot) &&
           walk_manifold(query, &shot, RANDOM_PATIENCE) && has_reached(&shot, solution);
}

/* The random seed needs a weight whose integral over the solution's basin, the seeds that lead to
 * it, is 1 on average. The paper counts trials until one finds the solution again, which may take
 * very many. Here each trial is drawn from a cone around the solution, smaller than the last,
 * and the weight is the sum of the cones' pdfs up to the first success. Each adds to the integral
 * the probability that its trial is that first success, and these sum to 1. Once the cones no
 * longer hold the seed they add nothing, so few trials are made. */
DEVICE float seed_weight(const Query *query, Vec3 seed, const Solution *solution)
{
    const float shrinkage = 0.65f;
    SeedCone cone = {solution->direction, solution->basin_versine};
    float weight = 0.0f;
    for (uint32_t dimension = QUERY_DIMENSIONS;; dimension++) {
        weight += cone_pdf(cone.versine);
        Vec3 trial = sample_seed_cone(cone, sample_pair(query->sampler, dimension));
        cone.versine *= shrinkage;
        if (!is_in_cone(cone, seed) || cone.versine < square(0.25f * solution->tolerance) ||
            leads_to(query, trial, solution)) {
            return weight;
        }
    }
}

DEVICE void weigh_solution(const Query *query, uint32_t index)
{
    Connection *connection = query->wave->manifold.connections + index;
    Solution *solution = &connection->random;
    solution->radiance = scale(solution->radiance, seed_weight(query, connection->seed, solution));
    if (!is_lit(&connection->straight)) {
        queue_for_stage(query->wave, MANIFOLD_SHADE, index);
    }
}

/* For each receiver in the queue of the wave's stage. */
DEVICE void solve_receiver(const Wave *wave, uint32_t i, uint32_t features)
{
    uint32_t stage = wave->manifold.stage;
    uint32_t index = wave->manifold.queues[stage][i];
    Query query;
    query_init(&query, wave, index, features);
    if (stage == MANIFOLD_STRAIGHT) {
        solve_straight(&query, index, features);
    } else if (stage == MANIFOLD_RANDOM) {
        solve_random(&query, index, features);
    } else {
        weigh_solution(&query, index);
    }
}

/* One thread. The receivers stay, for the other kind of light. */
DEVICE void empty_manifold_queues(const Wave *wave)
{
    for (int stage = MANIFOLD_AIM + 1; stage < MANIFOLD_STAGE_COUNT; stage++) {
        wave->counts->manifold[stage].value = 0;
    }
}
