/* The manifold walk: Newton's method on the direction in which a chain leaves its receiver, until
 * its last ray meets the target. The unknowns are two however long the chain is, and every iterate
 * is a chain that can really be traced. */
#pragma once

#include "kernels/integrators/manifold/chain.h"

/* How a shot's last ray lies to the target. */
typedef struct {
    float miss; /* a distance, or a chord for a distant target; INFINITY if it points away */
    Vec2 step;  /* Newton's */
    float area; /* that a unit of solid angle at the receiver covers there, or the solid angle */
} Aim;

DEVICE Aim aim_of(const Target *target, const Chain *chain)
{
    Basis across = basis_from_normal(chain->direction);
    Vec3 offset = to_local(across, toward_target(target, chain->origin));
    Vec3 rates[2];
    for (int i = 0; i < 2; i++) {
        const Differential *differential = chain->differentials + i;
        rates[i] = to_local(
            across, target->kind == TARGET_DISTANT
                        ? differential->direction
                        : add_scaled(differential->origin, differential->direction, offset.z));
    }
    float determinant = difference_of_products(rates[0].x, rates[1].y, rates[0].y, rates[1].x);
    float inverse = quick_inverse(determinant);
    Aim aim = {length(vec3(offset.x, offset.y, 0.0f)),
               vec2(difference_of_products(offset.x, rates[1].y, offset.y, rates[1].x) * inverse,
                    difference_of_products(rates[0].x, offset.y, rates[0].y, offset.x) * inverse),
               fabsf(determinant)};
    bool is_usable = offset.z > 0.0f && fabsf(aim.step.x) + fabsf(aim.step.y) < 1e15f;
    aim.miss = is_usable ? aim.miss : INFINITY;
    return aim;
}

/* The most that the last ray turns, for each radian at the receiver. */
DEVICE float magnification(const Chain *chain)
{
    return maxf(length(chain->differentials[0].direction),
                length(chain->differentials[1].direction));
}

/* A step this small barely turns either end of the chain, or else is lost in rounding. */
DEVICE float tolerance_of(const Chain *chain)
{
    float fine = quick_divide(2e-3f, maxf(magnification(chain), 10.0f));
    float rounding = quick_divide(8.0f * ULP * max_component(abs3(chain->origin)), chain->distance);
    return maxf(maxf(fine, 8.0f * ULP), minf(rounding, 5e-3f));
}

DEVICE float step_size(Vec2 step)
{
    return length(vec3(step.x, step.y, 0.0f));
}

DEVICE Vec3 turned_by(Vec3 direction, Vec2 step, float share)
{
    return normalize(
        from_local(basis_from_normal(direction), vec3(step.x * share, step.y * share, 1.0f)));
}

/* Moves the shot to the solution, and keeps its type. A step that loses the chain, or misses by
 * more, is tried again shorter. Most random seeds lead nowhere, so the walk gives up once more than
 * `patience` steps have failed to halve the miss. */
DEVICE_CALL bool walk_manifold(const Query *query, Shot *shot, int patience)
{
    enum { MAX_SHOTS = 24 };
    const float longest_step = 0.5f;
    Aim aim = aim_of(&query->target, &shot->chain);
    float share = 1.0f;
    for (int shots = 0; aim.miss < INFINITY; shots++) {
        float size = step_size(aim.step);
        if (size < tolerance_of(&shot->chain) || shot->chain.type.length == 0) {
            shot->start = turned_by(shot->start, aim.step, 1.0f);
            return true;
        }
        if (shots == MAX_SHOTS || patience < 0) {
            return false;
        }
        share = minf(share, quick_divide(longest_step, size));
        Shot next;
        bool exists = shoot(query, turned_by(shot->start, aim.step, share), TYPE_GIVEN,
                            shot->chain.type, &next);
        Aim next_aim = exists ? aim_of(&query->target, &next.chain) : aim;
        patience -= next_aim.miss < 0.5f * aim.miss ? 0 : 1;
        share = next_aim.miss < aim.miss ? 1.0f : 0.35f * share;
        if (next_aim.miss < aim.miss) {
            *shot = next;
            aim = next_aim;
        }
    }
    return false;
}

/* Shoots a chain that only refracts. Under water the seed may be totally reflected, though a
 * steeper one would get out. */
DEVICE bool shoot_through(const Query *query, Vec3 seed, Shot *shot)
{
    enum { MAX_ESCAPES = 2 };
    ChainType any = {0, 0};
    for (int escapes = 0; !shoot(query, seed, TYPE_REFRACTS, any, shot); escapes++) {
        float size = step_size(shot->escape);
        if (escapes == MAX_ESCAPES || !(size > 0.0f && size < 1.0f)) {
            return false;
        }
        seed = turned_by(seed, shot->escape, 1.0f);
    }
    return true;
}

DEVICE bool has_reached(const Shot *shot, const Solution *solution)
{
    ChainType type = shot->chain.type;
    return solution->tolerance > 0.0f && type.length == solution->type.length &&
           type.reflections == solution->type.reflections &&
           length(sub(shot->start, solution->direction)) < 2.0f * solution->tolerance;
}

/* For a shot that has been walked to its target: traces the last segment as a shadow ray. The
 * area is the Jacobian that turns an integral over the light into one over the receiver's
 * directions, so the result is just what BSDF samples would find. */
DEVICE Solution finish_solution(const Query *query, const Shot *shot, uint32_t features)
{
    const Target *target = &query->target;
    Chain chain = shot->chain;
    float area = aim_of(target, &chain).area;
    float distance = chain.distance + length(toward_target(target, chain.origin));
    TargetView view = view_target(&query->wave->scene, target, chain.direction, distance, features);
    Solution solution = {shot->start, tolerance_of(&chain), broadcast(0.0f),
                         0.0f,        chain.type,           0.0f};
    if (!(max_component(view.intensity) > 0.0f)) {
        return solution;
    }
    ChainVertex unused;
    chain.blocks_shadow_rays = chain.type.length > 0;
    Meeting meeting =
        follow_segment(query, &chain, target->kind == TARGET_DISTANT ? NULL : &view.end, &unused);
    if (meeting == MEETS_NOTHING && chain.blocks_shadow_rays) {
        solution.radiance = scale(mul(view.intensity, chain.throughput), quick_inverse(area));
        solution.optical_length = chain.optical_length;
    }
    return solution;
}
