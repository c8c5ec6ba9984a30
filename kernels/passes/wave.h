/* The paths in flight, and the queues that join the passes.
 *
 * A batch is some samples of some pixels, and a path's number is its place in the batch. Each round
 * of passes takes every queued path one step further, and new paths fill the room that dead ones
 * leave. A queue has an array for each field, so that neighbouring threads move neighbouring bytes
 * and a pass touches only the fields that it needs. */
#pragma once

#include "kernels/bins.h"
#include "kernels/camera.h"
#include "kernels/media/interior.h"
#include "kernels/photons/map.h"
#include "kernels/scene.h"

#define PATH_FIELDS(X)                                                                  \
    X(Vec4, origin)       /* w: the path's number */                                    \
    X(Vec4, direction)    /* w: its progress */                                         \
    X(Vec4, throughput)   /* w: the pdf of its direction; 0 if that was the only one */ \
    X(WordPair, receiver) /* of its last light sample: the normal, and how far back */  \
    X(float, length)      /* optical; only for a film with bins */                      \
    X(Interior, interior) /* written only if it is inside something */

#define HIT_FIELDS(X)                       \
    X(Vec4, place) /* t, u, v, primitive */ \
    X(uint32_t, instance)                   \
    X(uint32_t, material) /* with any mix settled */

#define SHADOW_FIELDS(X)                                                         \
    X(Vec4, origin)    /* w: the lane that it adds to */                         \
    X(Vec4, direction) /* w: t_max */                                            \
    X(float, length)   /* of the whole path, for a film with bins */             \
    X(Vec4, radiance)  /* what the path gains if it gets through; w: its seed */ \
    X(Interior, interior)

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
    Counter sorted[SHADE_KIND_COUNT];
    Interior camera_interior;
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

typedef enum {
    INTEGRATOR_PATH,
    INTEGRATOR_WHITTED,
    INTEGRATOR_PHOTON,
    INTEGRATOR_SPLAT
} Integrator;

typedef struct {
    Camera camera;
    uint32_t integrator;
    uint32_t width;
    uint32_t seed; /* of the film and the frame */
    uint32_t has_box_filter;
    uint32_t max_bounces;
    float clamp; /* 0 is off */
    Vec3 ambient;
    float weight;   /* of a sample in the film's sums */
    uint32_t lanes; /* the most shadow rays of one step; each adds to a sum of its own */
} PathSettings;

/* In the camera's space. */
typedef struct {
    Vec4 place; /* x, y and z squared */
    Vec4 color; /* in the bins' units, at the typical distance */
} SplatPoint;

typedef struct {
    const SplatPoint *points;
    float falloff;
    float per_typical_distance;
    uint32_t is_grey;
} SplatCloud;

typedef struct {
    SceneView scene;
    PathSettings settings;
    Batch batch;
    uint32_t capacity; /* in paths */
    WaveCounts *counts;
    PathQueue paths;
    PathQueue survivors;
    HitQueue hits;    /* beside `paths` */
    uint32_t *sorted; /* a queue of slots in `paths` for each ShadeKind */
    ShadowQueue shadows;
    PathQueue stacks; /* for each path of the batch, the branches that it has yet to follow */
    uint32_t *stack_heights;
    Vec4 *radiance; /* for each lane of each path of the batch, the light that it has gathered */
    double *sums;   /* the film's: red, green and blue for each pixel */
    Bins bins;
    PhotonMap photons;
    SplatCloud cloud;
} Wave;
