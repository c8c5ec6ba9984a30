/* Wavefront tracing: a wave's paths go through round after round of passes, each a kernel that does
 * one job for all of them. Laine, Karras and Aila, "Megakernels Considered Harmful", 2013. */
#pragma once

#include "src/render/waves.h"

/* What a batch's paths are for, which decides how they start, are shaded and reach the film. */
typedef enum {
    PATHS_RADIANCE, /* the path tracer's, which also gather photons if the scene has them */
    PATHS_WHITTED,
    PATHS_PHOTON, /* from the lights, into the photon map */
    PATHS_AOV,    /* albedo, normals and mattes */
    PATHS_CENTER, /* one through each pixel's centre: depth, position and uv */
    PATHS_CAUGHT, /* the first two kinds, resumed from the shadow catchers that they hit */
    PATHS_AIM,    /* camera rays, for confocal lasers to aim at */
    PATHS_BEAM,   /* from the lasers, one for each sample */
    PATHS_SURVEY, /* the first kind, but for a light guide to learn from, and not for the film */
    PATHS_PROBE,  /* straight rays, likewise */
} PathKind;

/* Follows every path of the wave's batch to its end. */
void trace_wave(Device *device, Wave *wave, PathKind kind);

/* Traces a batch of any size, in parts that the waves can hold. */
void trace_pixels(Device *device, WaveSet *set, Batch work, PathKind kind);

/* Whether a camera may be in other volumes at other times. PASS_WATCH_CAMERA finds out if one is.
 */
bool may_cross_boundaries(const Wave *wave);
