/* The paths in flight, and the queues that join the passes.
 *
 * A batch is some samples of some pixels, and a path's number is its place in the batch. Each round
 * of passes takes every queued path one step further, and new paths fill the room that dead ones
 * leave. A queue has an array for each field, so that neighbouring threads move neighbouring bytes
 * and a pass touches only the fields that it needs. */
#pragma once

#include "kernels/camera/camera.h"
#include "kernels/film/bins.h"
#include "kernels/film/planes.h"
#include "kernels/integrators/photon/map.h"
#include "kernels/medium/volume_stack.h"
#include "kernels/scene.h"

/* X(type, name, the features that need it; 0 if it is always there) */
#define PATH_FIELDS(X)                                                                     \
    X(Vec4, origin, 0)       /* w: the path's number */                                    \
    X(Vec4, direction, 0)    /* w: its progress */                                         \
    X(Vec4, throughput, 0)   /* w: the pdf of its direction; 0 if that was the only one */ \
    X(WordPair, receiver, 0) /* of its last light sample: the normal, and how far back */  \
    X(float, length, FEATURE_TRANSIENT) /* optical */                                      \
    X(uint32_t, layer, FEATURE_LAYERS)                                                     \
    X(VolumeStack, volume_stack, FEATURE_VOLUMES) /* written only if it is inside something */

/* A card may trace a scene that has no instances with a kernel that allows for them. */
#define HIT_FIELDS(X)                          \
    X(Vec4, place, 0) /* t, u, v, primitive */ \
    X(uint32_t, instance, 0)                   \
    X(uint32_t, material, FEATURE_SORTING) /* with any mix settled */

#define SHADOW_FIELDS(X)                                                                          \
    X(Vec4, origin, 0)                  /* w: the lane that it adds to */                         \
    X(Vec4, direction, 0)               /* w: t_max */                                            \
    X(float, length, FEATURE_TRANSIENT) /* of the whole path */                                   \
    X(Vec4, radiance, 0)                /* what the path gains if it gets through; w: its seed */ \
    X(VolumeStack, volume_stack, FEATURE_SEE_THROUGH)

#define AS_ARRAY(Type, name, needed_by) Type *name;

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

/* The warps that trace a queue take their rays from this many stripes of it. */
enum { STRIPES = 4 };

/* The queues' lengths never leave the device. */
typedef struct {
    Counter paths_taken[STRIPES];
    Counter shadows_taken[STRIPES];
    Counter sorted[SHADE_KIND_COUNT];
    VolumeStack camera_volume_stack;
    WordPair queued; /* x: paths for the next round; y: shadow rays of this one */
    uint32_t paths;  /* in this round; the last `fresh` of them are new */
    uint32_t fresh;
    uint32_t started; /* of the batch's paths, with the fresh ones */
    uint32_t listed;  /* pixels */
    uint64_t rays;
} WaveCounts;

typedef struct {
    uint32_t number; /* in the whole image, row by row; its random numbers depend on this */
    uint32_t place;  /* in the film's planes */
} Pixel;

/* Its pixels are counted along the wave's list of them. A pixel's samples are neighbours, so the
 * rays of a warp start out alike. */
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
    Window region; /* of the image, that the film's planes hold */
    uint32_t seed; /* of the film and the frame */
    uint32_t has_box_filter;
    uint32_t max_bounces;
    float clamp; /* 0 is off */
    Vec3 ambient;
    float weight;         /* of a path in the film's sums: below 1 if a sample is taken in parts */
    uint32_t ends_sample; /* true but for the earlier of such parts */
    uint32_t max_shadow_rays; /* the most shadow rays of one step; each adds to a sum of its own */
    uint32_t accumulators;    /* a path's sums: that many, for each layer of the film */
    float noise;              /* the relative error at which a pixel stops, */
    uint32_t fewest_samples;  /* once it has this many: a power of two */
} PathSettings;

/* The lanes that a path of kernels/integrators/aovs.h writes to. */
enum { AOV_ACCUMULATORS = 2 };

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
    uint32_t stream;   /* that its passes are queued in; see src/device/compute.h */
    WaveCounts *counts;
    PathQueue paths;
    PathQueue survivors;
    HitQueue hits;                      /* beside `paths` */
    uint32_t *sorted[SHADE_KIND_COUNT]; /* queues of slots in `paths` */
    ShadowQueue shadows;
    PathQueue stacks; /* for each path of the batch, the branches that it has yet to follow */
    uint32_t *stack_heights;
    Vec4 *radiance; /* for each lane of each path of the batch, the light that it has gathered */
    Pixel *pixels;  /* those that take samples; NULL if all of the image's do */
    FilmPlanes film;
    Bins bins;
    PhotonMap photons;
    SplatCloud cloud;
} Wave;

/* The pixel at `i` in the batch. */
DEVICE Pixel batch_pixel(const Wave *wave, uint32_t i)
{
    uint32_t index = wave->batch.first_pixel + i;
    Pixel unlisted = {index, index};
    return wave->pixels ? wave->pixels[index] : unlisted;
}

/* Gives its number. */
DEVICE uint32_t pixel_at_place(const PathSettings *settings, uint32_t place)
{
    Window region = settings->region;
    return (region.y + place / region.width) * settings->width + region.x + place % region.width;
}

DEVICE Vec2 pixel_center(const PathSettings *settings, uint32_t number)
{
    uint32_t row = number / settings->width;
    uint32_t column = number % settings->width;
    return vec2((float)column + 0.5f, (float)row + 0.5f);
}
