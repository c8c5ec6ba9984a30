/* One path in registers: how it gets there and back, and which random numbers are its own. */
#pragma once

#include "kernels/light/sample.h"
#include "kernels/math/octahedral.h"
#include "kernels/sampling/sampler.h"
#include "kernels/wavefront/wave.h"

typedef struct {
    uint32_t number;
    uint32_t bounces;
    uint32_t steps; /* the bounces, and the boundaries that it has crossed */
    Vec3 origin;
    Vec3 direction;
    Vec3 throughput;
    float pdf;
    float length;
    uint32_t layer; /* its bounces, but for those that a shadow ray would not have counted */
    VolumeStack volume_stack;
} Path;

DEVICE Path fresh_path(uint32_t number, Vec3 origin, Vec3 direction)
{
    Path path = {number, 0, 0, origin, direction, {1.0f, 1.0f, 1.0f}, 0.0f, 0.0f, 0, 0};
    return path;
}

/* A path's progress is one word: the bounces, the steps above them, and on top whether it is inside
 * anything. */
enum { BOUNCE_BITS = 14, STEP_BITS = 17, MAX_STEPS = (1 << STEP_BITS) - 1 };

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
    DIMENSION_LIGHT_NOISE,
    DIMENSION_SURVIVAL,
    STEP_DIMENSIONS
} StepDimension;

DEVICE uint32_t step_dimension(uint32_t steps, StepDimension dimension)
{
    return CAMERA_DIMENSIONS + STEP_DIMENSIONS * steps + dimension;
}

DEVICE Pixel path_pixel(const Wave *wave, uint32_t number)
{
    return batch_pixel(wave, number / wave->batch.sample_count);
}

DEVICE Sampler path_sampler(const Wave *wave, uint32_t number)
{
    uint32_t sample = wave->batch.first_sample + number % wave->batch.sample_count;
    return sampler_for(wave->settings.seed, path_pixel(wave, number).number, sample);
}

DEVICE uint32_t ray_seed(const Wave *wave, uint32_t number, uint32_t steps)
{
    return sample_bits(path_sampler(wave, number), step_dimension(steps, DIMENSION_RAY_SEED));
}

DEVICE Path load_path(const PathQueue *queue, uint32_t slot, uint32_t features)
{
    Vec4 origin = stream_load(queue->origin + slot);
    Vec4 direction = stream_load(queue->direction + slot);
    Vec4 throughput = stream_load(queue->throughput + slot);
    uint32_t progress = float_bits(direction.w);
    bool is_inside = (features & FEATURE_VOLUMES) && progress >> 31;
    Path path = {float_bits(origin.w),
                 progress_bounces(progress),
                 progress_steps(progress),
                 xyz(origin),
                 xyz(direction),
                 xyz(throughput),
                 throughput.w,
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
    uint32_t progress = path->bounces | path->steps << BOUNCE_BITS;
    if (path->volume_stack != 0) {
        progress |= 1u << 31;
        queue->volume_stack[slot] = path->volume_stack;
    }
    stream_store(queue->origin + slot, vec4(path->origin, bits_float(path->number)));
    stream_store(queue->direction + slot, vec4(path->direction, bits_float(progress)));
    stream_store(queue->throughput + slot, vec4(path->throughput, path->pdf));
}

/* `receiver` is that of the path's last light sample. */
DEVICE void store_survivor(const Wave *wave, uint32_t slot, Path *path, WordPair receiver,
                           uint32_t features)
{
    path->steps++;
    store_path(&wave->survivors, slot, path, features);
    wave->survivors.receiver[slot] = receiver;
}

/* Queues the path for the next round. */
DEVICE void continue_path(const Wave *wave, Path *path, WordPair receiver, uint32_t features)
{
    if (path->steps < MAX_STEPS) {
        store_survivor(wave, claim_slot(&wave->counts->queued.x), path, receiver, features);
    }
}

DEVICE WordPair pack_light_context(Vec3 normal)
{
    WordPair receiver = {pack_direction(normal), float_bits(0.0f)};
    return receiver;
}

/* The same receiver, for a path that has gone straight on. */
DEVICE WordPair light_context_left_behind(const Wave *wave, uint32_t slot, float distance)
{
    WordPair receiver = wave->paths.receiver[slot];
    receiver.y = float_bits(bits_float(receiver.y) + distance);
    return receiver;
}

/* Only a path whose pdf is above 0 has one. */
DEVICE LightSampleContext previous_light_context(const Wave *wave, uint32_t slot, const Path *path)
{
    WordPair packed = wave->paths.receiver[slot];
    LightSampleContext receiver = {add_scaled(path->origin, path->direction, -bits_float(packed.y)),
                                   unpack_direction(packed.x)};
    return receiver;
}

DEVICE Hit load_hit(const HitQueue *queue, uint32_t slot, uint32_t features)
{
    Vec4 place = stream_load(queue->place + slot);
    uint32_t instance = features & FEATURE_INSTANCES ? queue->instance[slot] : 0;
    Hit hit = {place.x, {place.y, place.z}, float_bits(place.w), instance};
    return hit;
}

DEVICE const Medium *medium_around(const SceneView *scene, const Path *path)
{
    VolumeStack seen = path->bounces == 0 ? without_hidden(scene->volumes, path->volume_stack)
                                          : path->volume_stack;
    return medium_within(scene->volumes, seen);
}

DEVICE float optical_length(const SceneView *scene, VolumeStack volume_stack, float distance)
{
    return distance * ior_around(scene->volumes, volume_stack, NO_VOLUME, true);
}

DEVICE void travel(const Wave *wave, Path *path, float distance, uint32_t features)
{
    if (features & FEATURE_TRANSIENT) {
        bool is_left_out = wave->bins.unwarps && path->bounces == 0 && distance < INFINITY;
        path->length +=
            is_left_out ? 0.0f : optical_length(&wave->scene, path->volume_stack, distance);
    }
}

/* A lane has one ray in each pass, so its sum needs no atomics and always has the same order. */
DEVICE void add_to_accumulator(const Wave *wave, uint32_t accumulator, Vec3 radiance)
{
    Vec4 *sum = wave->radiance + accumulator;
    stream_store(sum, vec4(add(xyz(stream_load(sum)), radiance), 0.0f));
}

/* The first of a path's lanes for light that has bounced this often. */
DEVICE uint32_t first_accumulator(const Wave *wave, uint32_t number, uint32_t layer,
                                  uint32_t features)
{
    uint32_t skipped = features & FEATURE_LAYERS ? min_word(layer, LAYER_INDIRECT) : 0;
    return number * wave->settings.accumulators + skipped * wave->settings.max_shadow_rays;
}

DEVICE void gather_light(const Wave *wave, const Path *path, Vec3 radiance, uint32_t features)
{
    add_to_accumulator(wave, first_accumulator(wave, path->number, path->layer, features),
                       radiance);
    if (features & FEATURE_TRANSIENT) {
        add_to_bin(&wave->bins, path_pixel(wave, path->number).place, path->length, radiance);
    }
}

DEVICE void gather_shadow_ray(const Wave *wave, uint32_t slot, uint32_t accumulator, Vec3 radiance)
{
    add_to_accumulator(wave, accumulator, radiance);
    if (wave->scene.features & FEATURE_TRANSIENT) {
        uint32_t place = path_pixel(wave, accumulator / wave->settings.accumulators).place;
        add_to_bin(&wave->bins, place, wave->shadows.length[slot], radiance);
    }
}
