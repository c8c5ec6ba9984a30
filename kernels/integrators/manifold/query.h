/* A receiver and its light sample: the two ends that a chain must join. Each stage works them out
 * afresh from the same random numbers, which costs less than queueing them. */
#pragma once

#include "kernels/integrators/manifold/target.h"
#include "kernels/integrators/surface_hit.h"
#include "kernels/wavefront/radiance.h"

/* The dimensions of a query's own sampler. Each trial of seed_weight takes one after these. */
enum {
    QUERY_CHOICES, /* of a light, and of the cones of the random seeds */
    QUERY_LIGHT,
    QUERY_SEED,
    QUERY_LIGHT_BITS,
    QUERY_TYPE_BITS,
    QUERY_SURFACE_BITS,
    QUERY_RESERVOIR_BITS,
    QUERY_DIMENSIONS
};

typedef struct {
    const Wave *wave;
    Receiver receiver;
    Path path; /* as it arrived */
    uint32_t time;
    Sampler sampler;
    Target target;
} Query;

DEVICE Sampler query_sampler(const Wave *wave, const Path *path)
{
    Sampler sampler = path_sampler(wave, path->number);
    uint32_t stream = hash_with(path->steps, wave->manifold.is_distant);
    sampler.pixel_seed = hash_with(sampler.pixel_seed, stream);
    return sampler;
}

DEVICE LightSampleContext receiver_context(const Receiver *receiver)
{
    LightSampleContext context = {receiver->position, receiver->normal, 0};
    return context;
}

DEVICE void query_init(Query *query, const Wave *wave, uint32_t index, uint32_t features)
{
    query->wave = wave;
    query->receiver = wave->manifold.receivers[index];
    query->path = load_path(&wave->paths, query->receiver.slot, features);
    query->time = path_time(wave, query->path.number, features);
    query->sampler = query_sampler(wave, &query->path);
    LightDraw draw;
    memset(&draw, 0, sizeof draw);
    draw.choice = sample_pair(query->sampler, QUERY_CHOICES).x;
    draw.point = sample_pair(query->sampler, QUERY_LIGHT);
    draw.seed = sample_bits(query->sampler, QUERY_LIGHT_BITS);
    query->target =
        wave->manifold.is_distant
            ? distant_target(&wave->scene, query->time, draw, features)
            : bounded_target(&wave->scene, at_time(receiver_context(&query->receiver), query->time),
                             draw, features);
}

DEVICE Vec3 straight_direction(const Query *query)
{
    return normalize_any(toward_target(&query->target, query->receiver.position));
}

DEVICE bool is_above_horizon(const Receiver *receiver, Vec3 direction)
{
    return dot(receiver->normal, direction) >= 0.0f;
}

/* The path with a ray that leaves the receiver toward `direction`. The origin must not move with
 * the direction, so all rays retreat as far as the straight one. */
DEVICE Path leave_receiver(const Query *query, Vec3 direction, uint32_t features)
{
    const Wave *wave = query->wave;
    const Receiver *receiver = &query->receiver;
    bool transmits = !has_normal(receiver_context(receiver));
    Path from = query->path;
    from.origin = receiver->position;
    if (receiver->retreat > 0.0f || (transmits && receiver->retreat != IN_MEDIUM)) {
        SurfaceInteraction interaction;
        interaction_init(&interaction, &wave->scene,
                         load_hit(&wave->hits, receiver->slot, features), features);
        Vec3 normal = interaction.point.normal;
        interaction.is_entering = dot(from.direction, normal) < 0.0f;
        interaction.facing_normal =
            transmits ? facing(normal, negate(from.direction)) : receiver->normal;
        interaction.retreat = receiver->retreat;
        from = spawn_ray(&query->path, &interaction,
                         transmits ? direction : straight_direction(query), transmits);
    }
    from.direction = direction;
    from.volume_stack = without_shadowless(wave->scene.volumes, from.volume_stack, features);
    return from;
}
