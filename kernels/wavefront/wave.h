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
#include "kernels/integrators/manifold/records.h"
#include "kernels/integrators/photon/map.h"
#include "kernels/light/laser.h"
#include "kernels/light/survey.h"
#include "kernels/medium/volume_stack.h"
#include "kernels/scene.h"

/* The queues' records have 16 bytes where they can, which a card moves in one instruction. So a
 * vector is paired with a word that is wanted at the same time. */
typedef struct ALIGNED(16) {
    Vec3 point;
    uint32_t number; /* the path's */
} PathOrigin;

typedef struct ALIGNED(16) {
    Vec3 vector;
    uint32_t progress; /* see pack_progress */
} PathDirection;

typedef struct ALIGNED(16) {
    Vec3 color;
    float pdf; /* as in a Path */
} PathThroughput;

/* The LightSampleContext of a path's last light sample, for MIS when its ray hits a light. */
typedef struct ALIGNED(8) {
    uint32_t normal;     /* as from pack_direction */
    float distance_back; /* along the ray from its origin: above 0 once it has passed a boundary */
} PackedLightContext;

/* What a path remembers on a random walk inside a shape; see subsurface.h. */
typedef struct ALIGNED(16) {
    Vec3 absorption;
    float roulette_threshold; /* the throughput below which it plays Russian roulette */
    Vec3 scattering;
    uint32_t depth; /* how many overlapping shapes it is inside */
    float margin;   /* a few times the rounding error of a point on the surface */
} SubsurfaceWalk;

/* A Hit without its instance. */
typedef struct ALIGNED(16) {
    float t;
    Vec2 uv;
    uint32_t primitive;
} PackedHit;

typedef struct ALIGNED(16) {
    Vec3 point;
    uint32_t accumulator; /* that the ray adds to */
} ShadowOrigin;

typedef struct ALIGNED(16) {
    Vec3 vector;
    float t_max;
} ShadowDirection;

typedef struct ALIGNED(16) {
    Vec3 color;    /* what the path gains if the ray is not occluded */
    uint32_t seed; /* the Ray's */
} ShadowRadiance;

/* One of a path's running sums. It has one for each shadow ray of a step, in each layer. */
typedef struct ALIGNED(16) {
    Vec3 sum;
    union {
        float escaped;     /* in its last: the throughput that met a transparent background */
        uint32_t matte_id; /* in those of an AOV path */
    };
} Accumulator;

/* X(type, name, the features that need it; 0 if it is always there) */
#define PATH_FIELDS(X)                                                               \
    X(PathOrigin, origin, 0)                                                         \
    X(PathDirection, direction, 0)                                                   \
    X(PathThroughput, throughput, 0)                                                 \
    X(PackedLightContext, light_context, 0)                                          \
    X(float, length, FEATURE_TRANSIENT) /* optical */                                \
    X(uint32_t, layer, FEATURE_LAYERS)                                               \
    X(SubsurfaceWalk, walk, FEATURE_SUBSURFACE)   /* written only if it is on one */ \
    X(VolumeStack, volume_stack, FEATURE_VOLUMES) /* written only if it is inside something */

/* A card may trace a scene that has no instances with a kernel that allows for them. */
#define HIT_FIELDS(X)        \
    X(PackedHit, hit, 0)     \
    X(uint32_t, instance, 0) \
    X(uint32_t, material, FEATURE_SORTING) /* with any mix resolved */

#define SHADOW_FIELDS(X)                                        \
    X(ShadowOrigin, origin, 0)                                  \
    X(ShadowDirection, direction, 0)                            \
    X(float, length, FEATURE_TRANSIENT) /* of the whole path */ \
    X(ShadowRadiance, radiance, 0)                              \
    X(VolumeStack, volume_stack, FEATURE_TRANSMITTANCE)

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

/* A batch's camera rays that have hit a shadow catcher; see kernels/wavefront/catch.h. */
typedef struct {
    PathQueue paths;
    HitQueue hits;
    CatcherSample *samples; /* one for each path of the batch; NULL if the scene has no catcher */
} CaughtPaths;

/* Where a sample's camera ray hits. */
typedef struct ALIGNED(16) {
    Vec3 point;
    uint32_t has_hit;
} LaserAim;

/* Where each sample's laser beam has landed, by the path's number; see integrators/laser/. */
typedef struct {
    PathQueue beams; /* as they arrive; one that has no spot has no throughput */
    HitQueue hits;
    LaserAim *aims;
} LaserSpots;

/* The tables that make a scene bare; see kernels/film/catcher.h. */
typedef struct {
    const Surface *surfaces;
    const Material *materials;
    const Volume *volumes;
    uint32_t has_lit_parts; /* see lit_parts_of in src/render/bare_scene.c */
} BareScene;

/* A card serves atomic additions to one cache line in turn, so each busy count has its own. */
typedef struct ALIGNED(128) {
    uint32_t value;
} Counter;

/* The warps that trace a queue take their rays from this many stripes of it. */
enum { STRIPES = 4 };

/* The work of some of the rays, for the statistics. */
typedef struct {
    uint64_t rays;
    uint64_t visits; /* to grids */
    uint64_t steps;
    uint64_t tests; /* of primitives and OBBs */
} TraceCounts;

/* The queues' lengths never leave the device. */
typedef struct {
    Counter paths_taken[STRIPES]; /* by the tracing warps, as are the shadow rays */
    Counter shadows_taken[STRIPES];
    Counter sorted[SHADE_KIND_COUNT];       /* paths queued for each shading pass */
    Counter manifold[MANIFOLD_STAGE_COUNT]; /* receivers queued for each stage */
    VolumeStack camera_volume_stack;
    uint32_t survivors;      /* paths queued for the next round */
    uint32_t shadow_rays;    /* queued in this one */
    uint32_t paths;          /* in this round; the last `fresh` of them are new */
    uint32_t fresh;          /* paths that start in this round */
    uint32_t started;        /* of the batch's paths, with the fresh ones */
    uint32_t listed;         /* pixels that adaptive sampling has kept */
    uint32_t camera_crosses; /* a camera enters or leaves a volume while its shutter is open */
    uint32_t caught;         /* of the batch's paths, by shadow catchers */
    uint64_t rays;           /* traced so far, for the statistics */
    TraceCounts traced;
} WaveCounts;

static_assert(offsetof(WaveCounts, survivors) % 8 == 0 &&
                  offsetof(WaveCounts, shadow_rays) == offsetof(WaveCounts, survivors) + 4,
              "claim_slots adds to both as one 64-bit word");

typedef struct {
    uint32_t number;     /* in the whole image, row by row; its random numbers depend on this */
    uint32_t film_index; /* in the film's planes */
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
    Window region;      /* of the image, that the film holds */
    uint32_t seed;      /* of the film and the frame */
    uint32_t time_seed; /* the same, but all the kinds of path of one sample keep it */
    uint32_t has_blur;
    uint32_t shared_time; /* 1 + the sample whose time every path has; or 0 if each has its own */
    uint32_t has_box_filter;
    uint32_t max_bounces;
    float clamp; /* 0 is off */
    Vec3 ambient;
    float weight;         /* of a path in the film's sums: below 1 if a sample is taken in parts */
    uint32_t ends_sample; /* true but for the earlier of such parts */
    uint32_t max_shadow_rays; /* the most shadow rays of one step; each adds to a sum of its own */
    uint32_t accumulators;    /* a path's sums: that many, for each layer of the film */
    float noise;              /* the relative error at which a pixel stops, */
    uint32_t min_samples;     /* once it has this many: a power of two */
    float alpha_threshold;    /* the least opacity that stops a pixel's centre ray */
    uint32_t uses_alpha_threshold; /* the paths are those centre rays */
} PathSettings;

/* The accumulators of a path of kernels/integrators/aovs.h. */
enum { AOV_ALBEDO_AND_OBJECT, AOV_NORMAL_AND_MATERIAL, AOV_ACCUMULATORS };

/* In the camera's space. */
typedef struct {
    Vec4 position; /* x, y, and the square of z */
    Vec4 color;    /* in the bins' units, at the typical distance */
} SplatPoint;

typedef struct {
    const SplatPoint *points;
    float falloff;
    float inv_typical_distance;
    uint32_t is_grey;
} SplatCloud;

/* A card may trace a pass in stages: see src/device/cuda/trace.cu. */
enum {
    STAGE_HAS_HITS = 1 << 0,     /* an earlier one has stored each path's nearest hit so far */
    STAGE_FOLLOWS_WALK = 1 << 1, /* an earlier one has taken the same rays from the queue */
    STAGE_ONLY_BLOCKS = 1 << 2,  /* a later one adds the radiance of the shadow rays that pass */
};

/* Views that share a launch. Each plane of the film holds their pixels one view after another. */
typedef struct {
    uint32_t count; /* 0 if there is only the camera of the settings */
    const Camera *cameras;
    VolumeStack *volume_stacks; /* at each camera */
} Views;

typedef struct {
    SceneView scene;
    PathSettings settings;
    Batch batch;
    uint32_t capacity; /* in paths */
    uint32_t stream;   /* that its passes are queued in; see src/device/compute.h */
    WaveCounts *counts;
    /* A card loads aligned addresses in pairs, without which the leanest tracer spills. */
    PathQueue paths ALIGNED(16);
    PathQueue survivors;
    HitQueue hits;                      /* beside `paths` */
    uint32_t *sorted[SHADE_KIND_COUNT]; /* queues of slots in `paths` */
    ShadowQueue shadows;
    ManifoldQueues manifold;
    PathQueue stacks; /* Whitted's: for each path of the batch, the branches yet to follow */
    uint32_t *stack_heights;
    Accumulator *accumulators; /* settings.accumulators for each path of the batch */
    Pixel *pixels;             /* those that take samples; NULL if all of the image's do */
    FilmPlanes film;
    Bins bins;
    PhotonMap photons;
    SplatCloud cloud;
    Lasers lasers;
    LaserSpots spots;
    uint32_t trace_stage;
    CaughtPaths caught;
    BareScene bare;
    Survey survey;
    Views views;
} Wave;

DEVICE uint32_t batch_path_count(const Wave *wave)
{
    return wave->batch.pixel_count * wave->batch.sample_count;
}

/* The branches that may wait on one of Whitted's stacks. A clearcoat with a normal of its own adds
 * a third to reflection and refraction. */
DEVICE uint32_t stack_depth(uint32_t max_bounces, uint32_t features)
{
    return features & FEATURE_PRINCIPLED_EXTENSIONS ? 2 * max_bounces : max_bounces;
}

/* The pixel at `i` in the batch. */
DEVICE Pixel batch_pixel(const Wave *wave, uint32_t i)
{
    uint32_t index = wave->batch.first_pixel + i;
    Pixel unlisted = {index, index};
    return wave->pixels ? wave->pixels[index] : unlisted;
}

/* The view at an index of the film's planes, counted among the wave's. */
DEVICE uint32_t view_at(const PathSettings *settings, uint32_t film_index)
{
    return film_index / (settings->region.width * settings->region.height);
}

/* The number of the pixel there, which is the same in every view. */
DEVICE uint32_t pixel_number_at(const PathSettings *settings, uint32_t film_index)
{
    Window region = settings->region;
    return (region.y + film_index / region.width % region.height) * settings->width + region.x +
           film_index % region.width;
}

DEVICE Vec2 pixel_center(const PathSettings *settings, uint32_t number)
{
    uint32_t row = number / settings->width;
    uint32_t column = number % settings->width;
    return vec2((float)column + 0.5f, (float)row + 0.5f);
}
