/* The paths in flight, and the queues that join the passes.
 *
 * A batch is some samples of some pixels, and a path's number is its place in the batch. Each round
 * of passes takes every queued path one bounce further, and new paths fill the room that dead ones
 * leave. A queue has an array for each field, so that neighbouring threads move neighbouring bytes
 * and a pass touches only the fields that it needs. */
#pragma once

#include "kernels/camera.h"
#include "kernels/maths/octahedral.h"
#include "kernels/sampling/sampler.h"
#include "kernels/scene.h"

#define PATH_FIELDS(X)                                           \
    X(Vec4, origin)     /* w: the path's number */               \
    X(Vec4, direction)  /* w: the bounces so far */              \
    X(Vec4, throughput) /* w: the direction's pdf; 0 if sharp */ \
    X(uint32_t, normal) /* packed: that of the last light sample's receiver */

#define HIT_FIELDS(X)                       \
    X(Vec4, place) /* t, u, v, primitive */ \
    X(uint32_t, instance)

#define SHADOW_FIELDS(X)                          \
    X(Vec4, origin)    /* w: the path's number */ \
    X(Vec4, direction) /* w: t_max */             \
    X(Vec4, radiance)  /* what the path gains if nothing is in the way */

#define AS_ARRAY(Type, name) Type *name;

typedef struct {
    PATH_FIELDS(AS_ARRAY)
} PathQueue;

typedef struct {
    HIT_FIELDS(AS_ARRAY)
} HitQueue;

typedef struct {
    SHADOW_FIELDS(AS_ARRAY)
} ShadowQueue;

/* A card serves atomic additions to one cache line in turn, so each busy count has its own. */
typedef struct ALIGNED(128) {
    uint32_t value;
} Counter;

/* The queues' lengths never leave the device. */
typedef struct {
    Counter survivors;   /* paths queued for the next round */
    Counter shadows;     /* shadow rays of this round */
    Counter paths_taken; /* by the warps that trace them */
    Counter shadows_taken;
    uint32_t paths; /* in this round; the last `fresh` of them are new */
    uint32_t fresh;
    uint32_t started; /* of the batch's paths, with the fresh ones */
    uint64_t rays;
} WaveCounts;

/* A pixel's samples are neighbours, so the rays of a warp start out alike. */
typedef struct {
    uint32_t first_pixel;
    uint32_t pixel_count;
    uint32_t first_sample;
    uint32_t sample_count;
} Batch;

typedef struct {
    Camera camera;
    uint32_t width;
    uint32_t seed; /* of the film and the frame */
    uint32_t has_box_filter;
    uint32_t max_bounces;
    float clamp; /* 0 is off */
} PathSettings;

typedef struct {
    SceneView scene;
    PathSettings settings;
    Batch batch;
    uint32_t capacity; /* of each queue */
    WaveCounts *counts;
    PathQueue paths;
    PathQueue survivors;
    HitQueue hits; /* beside `paths` */
    ShadowQueue shadows;
    Vec4 *radiance; /* for each path of the batch, the light that it has gathered */
    double *sums;   /* the film's: red, green and blue for each pixel */
} Wave;

/* One path, in registers. */
typedef struct {
    uint32_t number;
    uint32_t bounces;
    Vec3 origin;
    Vec3 direction;
    Vec3 throughput;
    float pdf;
} Path;

/* Which random numbers serve what. Each bounce has its own set, after the camera's. */
enum { DIMENSION_FILM, CAMERA_DIMENSIONS };
enum { DIMENSION_CHOICES, DIMENSION_LIGHT, DIMENSION_SCATTER, BOUNCE_DIMENSIONS };

DEVICE uint32_t path_pixel(const Wave *wave, uint32_t number)
{
    return wave->batch.first_pixel + number / wave->batch.sample_count;
}

DEVICE Sampler path_sampler(const Wave *wave, uint32_t number)
{
    uint32_t sample = wave->batch.first_sample + number % wave->batch.sample_count;
    return sampler_for(wave->settings.seed, path_pixel(wave, number), sample);
}

DEVICE Path load_path(const PathQueue *queue, uint32_t slot)
{
    Vec4 origin = stream_load(queue->origin + slot);
    Vec4 direction = stream_load(queue->direction + slot);
    Vec4 throughput = stream_load(queue->throughput + slot);
    Path path = {float_bits(origin.w), float_bits(direction.w), xyz(origin),
                 xyz(direction),       xyz(throughput),         throughput.w};
    return path;
}

DEVICE void store_path(const PathQueue *queue, uint32_t slot, const Path *path)
{
    stream_store(queue->origin + slot, vec4(path->origin, bits_float(path->number)));
    stream_store(queue->direction + slot, vec4(path->direction, bits_float(path->bounces)));
    stream_store(queue->throughput + slot, vec4(path->throughput, path->pdf));
}

DEVICE Hit load_hit(const HitQueue *queue, uint32_t slot, uint32_t features)
{
    Vec4 place = stream_load(queue->place + slot);
    uint32_t instance = features & FEATURE_INSTANCES ? queue->instance[slot] : 0;
    Hit hit = {place.x, {place.y, place.z}, float_bits(place.w), instance};
    return hit;
}

/* A path has one ray in each pass, so its sum needs no atomics and always has the same order. */
DEVICE void gather_light(const Wave *wave, uint32_t number, Vec3 radiance)
{
    Vec4 *sum = wave->radiance + number;
    stream_store(sum, vec4(add(xyz(stream_load(sum)), radiance), 0.0f));
}
