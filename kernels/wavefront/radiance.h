/* Adds the radiance that a path finds to its accumulators, and under a transient film to the bin of
 * its optical path length. */
#pragma once

#include "kernels/wavefront/path.h"

DEVICE float optical_length(const SceneView *scene, VolumeStack volume_stack, float distance)
{
    return distance * ior_around(scene->volumes, volume_stack, NO_VOLUME, true);
}

/* An unwarped film leaves out the camera ray's own length. */
DEVICE void add_path_length(const Wave *wave, Path *path, float distance, uint32_t features)
{
    if (features & FEATURE_TRANSIENT) {
        bool is_left_out = wave->bins.unwarps && path->bounces == 0 && distance < INFINITY;
        path->length +=
            is_left_out ? 0.0f : optical_length(&wave->scene, path->volume_stack, distance);
    }
}

/* At most one ray of a pass adds to an accumulator, so it needs no atomics, and its terms are
 * always added in the same order. */
DEVICE void add_to_accumulator(const Wave *wave, uint32_t index, Vec3 radiance)
{
    Accumulator *accumulator = wave->accumulators + index;
    Accumulator updated = {add(stream_load(accumulator).sum, radiance), {0.0f}};
    stream_store(accumulator, updated);
}

/* The first of a path's accumulators for light that has bounced `layer` times. */
DEVICE uint32_t first_accumulator(const Wave *wave, uint32_t number, uint32_t layer,
                                  uint32_t features)
{
    uint32_t skipped = features & FEATURE_LAYERS ? min_word(layer, LAYER_INDIRECT) : 0;
    return number * wave->settings.accumulators + skipped * wave->settings.max_shadow_rays;
}

/* The radiance has been multiplied by the throughput already, here and below. */
DEVICE void add_radiance(const Wave *wave, const Path *path, Vec3 radiance, uint32_t features)
{
    add_to_accumulator(wave, first_accumulator(wave, path->number, path->layer, features),
                       radiance);
    if (features & FEATURE_TRANSIENT) {
        add_to_bin(&wave->bins, path_pixel(wave, path->number).film_index, path->length, radiance);
    }
}

/* For the shadow ray in `slot`, which has reached its light. */
DEVICE void add_shadow_radiance(const Wave *wave, uint32_t slot, uint32_t accumulator,
                                Vec3 radiance)
{
    add_to_accumulator(wave, accumulator, radiance);
    if (wave->scene.features & FEATURE_TRANSIENT) {
        uint32_t film_index =
            path_pixel(wave, accumulator / wave->settings.accumulators).film_index;
        add_to_bin(&wave->bins, film_index, wave->shadows.length[slot], radiance);
    }
}
