/* The state of one path: loading it from a queue, storing it, and its sampler's dimensions. */
#pragma once

#include "kernels/light/sample.h"
#include "kernels/math/octahedral.h"
#include "kernels/sampling/sampler.h"
#include "kernels/wavefront/wave.h"

typedef struct {
    uint32_t number; /* in the batch */
    uint32_t bounces;
    uint32_t steps; /* the bounces, and the boundaries that it has crossed */
    Vec3 origin;
    Vec3 direction;
    Vec3 throughput;
    float pdf;    /* of the direction, for MIS; 0 after a delta lobe or the camera; or see below */
    float length; /* optical, for a transient film */
    uint32_t layer; /* its bounces, but for those that a shadow ray would not have counted */
    VolumeStack volume_stack;
} Path;

/* With FEATURE_TRANSPARENT_GLASS, the pdf of a path that delta lobes have only ever transmitted. */
#define SEES_THROUGH (-1.0f)

/* In place of the pdf of a path that is on a subsurface walk. */
#define WALKS_INSIDE (-2.0f)

/* In place of the pdf of a path that store_matte_receiver has left in its queue. */
#define ON_WHITE_MATTE (-3.0f)

/* The pdf of a path in a specular chain is this, less the chain's length; see
 * kernels/integrators/manifold/ownership.h. */
#define IN_CHAIN (-4.0f)

DEVICE bool is_in_chain(float pdf)
{
    return pdf <= IN_CHAIN;
}

/* Whether a path with this pdf passes shapes that cast no shadow, as a light sample would. */
DEVICE bool passes_shadowless(float pdf)
{
    return pdf > 0.0f || is_in_chain(pdf);
}

/* Whether a transparent film hides the sky from the path. */
DEVICE bool sees_background(const Path *path, uint32_t features)
{
    return path->bounces == 0 ||
           ((features & FEATURE_TRANSPARENT_GLASS) && path->pdf == SEES_THROUGH);
}

/* The pdf that a path has once a delta lobe has scattered it. */
DEVICE float pdf_after_delta(const Path *path, bool is_transmitted, uint32_t features)
{
    bool sees_through =
        (features & FEATURE_TRANSPARENT_GLASS) && is_transmitted && sees_background(path, features);
    return sees_through ? SEES_THROUGH : 0.0f;
}

DEVICE Path fresh_path(uint32_t number, Vec3 origin, Vec3 direction)
{
    Path path = {number, 0, 0, origin, direction, {1.0f, 1.0f, 1.0f}, 0.0f, 0.0f, 0, 0};
    return path;
}

/* A path's progress is one word: the bounces, the steps above them, and on top whether it is inside
 * anything. */
enum { BOUNCE_BITS = 14, STEP_BITS = 17, MAX_STEPS = (1 << STEP_BITS) - 1 };

DEVICE uint32_t pack_progress(uint32_t bounces, uint32_t steps, bool is_inside)
{
    return bounces | steps << BOUNCE_BITS | (is_inside ? 1u << (BOUNCE_BITS + STEP_BITS) : 0u);
}

DEVICE bool progress_is_inside(uint32_t progress)
{
    return progress >> (BOUNCE_BITS + STEP_BITS);
}

DEVICE uint32_t progress_bounces(uint32_t progress)
{
    return progress & ((1u << BOUNCE_BITS) - 1u);
}

DEVICE uint32_t progress_steps(uint32_t progress)
{
    return progress >> BOUNCE_BITS & MAX_STEPS;
}

/* Which random numbers serve what. Each step has its own set, after the camera's. */
enum { DIMENSION_FILM, DIMENSION_LENS, CAMERA_DIMENSIONS };

typedef enum {
    DIMENSION_CHOICES, /* of a light, and of a lobe */
    DIMENSION_LIGHT,
    DIMENSION_SCATTER,
    DIMENSION_DISTANCE,
    DIMENSION_RAY_SEED,
    DIMENSION_SHADOW_SEED,
    DIMENSION_LIGHT_SEED,
    DIMENSION_ROULETTE,
    STEP_DIMENSIONS
} StepDimension;

/* Past every step's. */
#define DIMENSION_WAVELENGTH UINT32_MAX
#define DIMENSION_TIME (UINT32_MAX - 1)

DEVICE uint32_t step_dimension(uint32_t steps, StepDimension dimension)
{
    return CAMERA_DIMENSIONS + STEP_DIMENSIONS * steps + dimension;
}

DEVICE Pixel path_pixel(const Wave *wave, uint32_t number)
{
    return batch_pixel(wave, number / wave->batch.sample_count);
}

DEVICE Sampler seeded_sampler(const Wave *wave, uint32_t seed, uint32_t number)
{
    uint32_t sample = wave->batch.first_sample + number % wave->batch.sample_count;
    return sampler_for(seed, path_pixel(wave, number).number, sample);
}

DEVICE Sampler path_sampler(const Wave *wave, uint32_t number)
{
    return seeded_sampler(wave, wave->settings.seed, number);
}

/* At a share of the shutter, below 1. */
DEVICE uint32_t time_at(const SceneView *scene, float share)
{
    return (uint32_t)(share * (float)(1 << TIME_BITS)) << (32 - TIME_BITS) &
           scene->motion.time_mask;
}

/* Centre rays are at the frame's own time. */
DEVICE_CALL uint32_t draw_time(const Wave *wave, uint32_t number)
{
    const PathSettings *settings = &wave->settings;
    if (settings->uses_alpha_threshold) {
        return 0;
    }
    Sampler sampler = settings->shared_time > 0
                          ? sampler_for(settings->time_seed, NONE, settings->shared_time - 1)
                          : seeded_sampler(wave, settings->time_seed, number);
    return time_at(&wave->scene, sample_pair(sampler, DIMENSION_TIME).x);
}

/* It is drawn anew wherever it is wanted, so no queue has to hold it. */
DEVICE uint32_t path_time(const Wave *wave, uint32_t number, uint32_t features)
{
    return features & FEATURE_MOTION ? draw_time(wave, number) : 0;
}

DEVICE uint32_t ray_seed(const Wave *wave, uint32_t number, uint32_t steps)
{
    return sample_bits(path_sampler(wave, number), step_dimension(steps, DIMENSION_RAY_SEED));
}

DEVICE Path load_path(const PathQueue *queue, uint32_t slot, uint32_t features)
{
    PathOrigin origin = stream_load(queue->origin + slot);
    PathDirection direction = stream_load(queue->direction + slot);
    PathThroughput throughput = stream_load(queue->throughput + slot);
    bool is_inside = (features & FEATURE_VOLUMES) && progress_is_inside(direction.progress);
    Path path = {origin.number,
                 progress_bounces(direction.progress),
                 progress_steps(direction.progress),
                 origin.point,
                 direction.vector,
                 throughput.color,
                 throughput.pdf,
                 features & FEATURE_TRANSIENT ? queue->length[slot] : 0.0f,
                 features & FEATURE_LAYERS ? queue->layer[slot] : 0,
                 is_inside ? queue->volume_stack[slot] : 0};
    return path;
}

DEVICE void store_path(const PathQueue *queue, uint32_t slot, const Path *path, uint32_t features)
{
    if (features & FEATURE_TRANSIENT) {
        queue->length[slot] = path->length;
    }
    if (features & FEATURE_LAYERS) {
        queue->layer[slot] = path->layer;
    }
    bool is_inside = path->volume_stack != 0;
    if (is_inside) {
        queue->volume_stack[slot] = path->volume_stack;
    }
    PathOrigin origin = {path->origin, path->number};
    PathDirection direction = {path->direction,
                               pack_progress(path->bounces, path->steps, is_inside)};
    PathThroughput throughput = {path->throughput, path->pdf};
    stream_store(queue->origin + slot, origin);
    stream_store(queue->direction + slot, direction);
    stream_store(queue->throughput + slot, throughput);
}

DEVICE void store_survivor(const Wave *wave, uint32_t slot, Path *path, PackedLightContext context,
                           uint32_t features)
{
    path->steps++;
    store_path(&wave->survivors, slot, path, features);
    wave->survivors.light_context[slot] = context;
}

/* Queues the round's path in `slot` for a shading pass of this round that has yet to run. */
DEVICE void queue_for_shading(const Wave *wave, uint32_t slot, ShadeKind kind)
{
    wave->sorted[kind][claim_slot(&wave->counts->sorted[kind].value)] = slot;
}

/* Queues the path for the next round. */
DEVICE void continue_path(const Wave *wave, Path *path, PackedLightContext context,
                          uint32_t features)
{
    if (path->steps < MAX_STEPS) {
        store_survivor(wave, claim_slot(&wave->counts->survivors), path, context, features);
    }
}

/* For a context at the origin of the path's next ray. */
DEVICE PackedLightContext pack_light_context(Vec3 normal)
{
    PackedLightContext context = {pack_direction(normal), 0.0f};
    return context;
}

/* For a path that took no light sample, and so needs no MIS. */
DEVICE PackedLightContext no_light_context(void)
{
    return pack_light_context(broadcast(0.0f));
}

/* Queues the path for the next round, on a subsurface walk. */
DEVICE void continue_random_walk(const Wave *wave, Path *path, SubsurfaceWalk walk,
                                 uint32_t features)
{
    if (path->steps < MAX_STEPS) {
        uint32_t slot = claim_slot(&wave->counts->survivors);
        path->pdf = WALKS_INSIDE;
        store_survivor(wave, slot, path, no_light_context(), features);
        wave->survivors.walk[slot] = walk;
    }
}

/* The context of the path's last light sample, once its ray has gone straight on by `distance`. */
DEVICE PackedLightContext light_context_left_behind(const Wave *wave, uint32_t slot, float distance)
{
    PackedLightContext context = wave->paths.light_context[slot];
    context.distance_back += distance;
    return context;
}

/* Only a path whose pdf is above 0 has one. */
DEVICE LightSampleContext previous_light_context(const Wave *wave, uint32_t slot, const Path *path,
                                                 uint32_t features)
{
    PackedLightContext packed = wave->paths.light_context[slot];
    LightSampleContext context = {add_scaled(path->origin, path->direction, -packed.distance_back),
                                  unpack_direction(packed.normal),
                                  path_time(wave, path->number, features)};
    return context;
}

DEVICE Hit load_hit(const HitQueue *queue, uint32_t slot, uint32_t features)
{
    PackedHit packed = stream_load(queue->hit + slot);
    uint32_t instance = features & FEATURE_INSTANCES ? queue->instance[slot] : 0;
    Hit hit = {packed.t, packed.uv, packed.primitive, instance};
    return hit;
}

DEVICE void store_hit(const HitQueue *queue, uint32_t slot, Hit hit, uint32_t features)
{
    PackedHit packed = {hit.t, hit.uv, hit.primitive};
    stream_store(queue->hit + slot, packed);
    if (features & FEATURE_INSTANCES) {
        queue->instance[slot] = hit.instance;
    }
}
