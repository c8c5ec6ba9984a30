/* Traces a specular chain from a receiver, just as a path that left in that direction would go. */
#pragma once

#include "kernels/integrators/manifold/segment.h"

/* How a chain gets its type. */
typedef enum {
    TYPE_REFRACTS, /* at every vertex, until a segment passes the target or meets no glass */
    TYPE_RANDOM,
    TYPE_REFLECTIVE, /* random too, but it reflects more often */
    TYPE_GIVEN,
    TYPE_REPLAYED, /* given, but the chain fails unless TYPE_RANDOM could have ended it there */
} TypeRule;

/* A chain up to its last vertex. */
typedef struct {
    Chain chain;
    Vec3 start;        /* the direction in which it left the receiver */
    float probability; /* of its type, under a random rule; 0 if there is no such chain */
    Vec2 escape;       /* if it was totally reflected, a change of `start` that may avoid that */
} Shot;

DEVICE Chain begin_chain(const Query *query, Vec3 direction, uint32_t features)
{
    Path from = leave_receiver(query, direction, features);
    Basis basis = basis_from_normal(direction);
    Chain chain;
    memset(&chain, 0, sizeof chain);
    chain.volume_stack = from.volume_stack;
    chain.origin = from.origin;
    chain.direction = direction;
    chain.differentials[0].direction = basis.x;
    chain.differentials[1].direction = basis.y;
    chain.throughput = broadcast(1.0f);
    chain.bounces = from.bounces + 1;
    return chain;
}

/* Of the cosine of incidence. */
DEVICE float cosine_derivative(const Chain *chain, const ChainVertex *vertex, int i)
{
    return -dot(chain->differentials[i].direction, vertex->shading_normal) -
           dot(chain->direction, vertex->normal_derivatives[i]);
}

DEVICE Vec3 mirrored(Vec3 v, Vec3 normal)
{
    return add_scaled(v, normal, -2.0f * dot(v, normal));
}

/* As in interaction_sample, a ray that the shading normal sends to the wrong side is mirrored. */
DEVICE void add_vertex(Chain *chain, const ChainVertex *vertex, bool reflects)
{
    Vec3 normal = vertex->shading_normal;
    Vec3 side = reflects ? vertex->point.normal : negate(vertex->point.normal);
    float cosine = -dot(chain->direction, normal);
    Bend bend = reflects ? reflection_bend(cosine) : refraction_bend(cosine, vertex->eta);
    Vec3 direction = normalize(add_scaled(chain->direction, normal, bend.push));
    bool is_mirrored = dot(direction, side) < 0.0f;
    for (int i = 0; i < 2; i++) {
        Vec3 *derivative = &chain->differentials[i].direction;
        Vec3 turned = add_scaled(*derivative, vertex->normal_derivatives[i], bend.push);
        turned = add_scaled(turned, normal, bend.push_rate * cosine_derivative(chain, vertex, i));
        *derivative = scale(is_mirrored ? mirrored(turned, side) : turned, bend.scale);
        chain->turning = maxf(chain->turning, length(vertex->normal_derivatives[i]));
    }
    chain->origin = offset_ray_origin(vertex->point, side);
    chain->direction = is_mirrored ? mirrored(direction, side) : direction;
    chain->throughput = mul(chain->throughput, reflects ? vertex->reflected : vertex->transmitted);
    chain->volume_stack = reflects ? chain->volume_stack : vertex->volume_stack_beyond;
    chain->type.reflections |= (uint16_t)((reflects ? 1u : 0u) << chain->type.length);
    chain->type.length++;
    chain->bounces++;
    chain->blocks_shadow_rays = true;
}

/* Newton's step toward an incidence that is somewhat short of the critical angle. */
DEVICE Vec2 escape_from_total_reflection(const Chain *chain, const ChainVertex *vertex)
{
    const float refracted_sine = 0.9f;
    float wanted = sine_from_cosine(refracted_sine * vertex->eta);
    float shortfall = maxf(wanted + dot(chain->direction, vertex->shading_normal), 0.0f);
    Vec2 gradient = vec2(cosine_derivative(chain, vertex, 0), cosine_derivative(chain, vertex, 1));
    float step = quick_divide(shortfall, maxf(square(gradient.x) + square(gradient.y), 1e-6f));
    return vec2(gradient.x * step, gradient.y * step);
}

/* By Fresnel's terms, but neither way that carries light is made rare. */
DEVICE float chain_reflection_probability(const ChainVertex *vertex, TypeRule rule)
{
    float least = rule == TYPE_REFLECTIVE ? 0.25f : 0.1f;
    float reflected = max_component(vertex->reflected);
    float transmitted = max_component(vertex->transmitted);
    if (!(reflected > 0.0f && transmitted > 0.0f)) {
        return reflected > 0.0f ? 1.0f : 0.0f;
    }
    float share = quick_divide(reflected, fmaf(transmitted, square(vertex->eta), reflected));
    return clampf(share, least, 1.0f - least);
}

/* The probability that a chain ends where it is, if glass lies `reach` further along its ray. */
DEVICE float ending_probability(const Query *query, const Chain *chain, float reach, TypeRule rule)
{
    float ahead = dot(toward_target(&query->target, chain->origin), chain->direction);
    if (query->target.kind == TARGET_DISTANT || !(ahead > 0.0f && ahead < reach)) {
        return 0.0f;
    }
    if (rule == TYPE_REFRACTS) {
        return 1.0f;
    }
    return chain->type.length > 0 ? 0.75f : 0.0f;
}

/* Takes the shot past one more vertex. False if it ends or fails instead. */
DEVICE bool extend_shot(const Query *query, Shot *shot, TypeRule rule, ChainType type)
{
    Chain *chain = &shot->chain;
    uint32_t length = chain->type.length;
    Chain ahead = *chain;
    ChainVertex vertex;
    bool meets_glass = follow_segment(query, &ahead, NULL, &vertex) == MEETS_GLASS;
    float ending = meets_glass
                       ? ending_probability(query, chain, ahead.distance - chain->distance, rule)
                       : 1.0f;
    bool is_given = rule == TYPE_GIVEN || rule == TYPE_REPLAYED;
    uint32_t bits =
        hash_with(sample_bits(query->sampler, QUERY_TYPE_BITS), float_bits(shot->start.x));
    float u = unit_float(hash_with(bits, length));
    bool ends = is_given ? length == type.length : choose(&u, ending);
    shot->probability *= ends ? ending : 1.0f - ending;
    if (ends || !meets_glass) {
        chain->blocks_shadow_rays =
            ahead.blocks_shadow_rays && (length > 0 || rule == TYPE_REFRACTS);
        return false;
    }
    float reflection = chain_reflection_probability(&vertex, rule);
    bool reflects =
        is_given ? type.reflections >> length & 1u : rule != TYPE_REFRACTS && u < reflection;
    shot->probability *= reflects ? reflection : 1.0f - reflection;
    if (!(shot->probability > 0.0f)) {
        shot->escape = escape_from_total_reflection(&ahead, &vertex);
        return false;
    }
    add_vertex(&ahead, &vertex, reflects);
    *chain = ahead;
    return rule != TYPE_GIVEN || chain->type.length < type.length;
}

/* `type` counts only if the rule says that it is given. False if there is no such chain. */
DEVICE_CALL bool shoot(const Query *query, Vec3 direction, TypeRule rule, ChainType type,
                       Shot *shot)
{
    shot->chain = begin_chain(query, direction, query->wave->scene.features);
    shot->start = direction;
    shot->probability = is_above_horizon(&query->receiver, direction) ? 1.0f : 0.0f;
    shot->escape = vec2(0.0f, 0.0f);
    bool goes_on = shot->probability > 0.0f;
    while (goes_on) {
        goes_on = extend_shot(query, shot, rule, type);
    }
    return shot->probability > 0.0f && shot->chain.blocks_shadow_rays;
}
