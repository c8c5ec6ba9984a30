/* The queues that join the stages of manifold sampling; stages.h says what that is. */
#pragma once

#include "kernels/math/vector.h"

/* A point that has taken a light sample in this round. Its path and hit are still in their queues.
 */
typedef struct ALIGNED(16) {
    Vec3 position;
    uint32_t slot; /* of those */
    Vec3 normal;   /* as in a LightSampleContext */
    float retreat; /* as in a SurfaceInteraction; or IN_MEDIUM */
} Receiver;

#define IN_MEDIUM (-1.0f)

/* Which way a chain goes at each of its vertices. */
typedef struct {
    uint16_t length;
    uint16_t reflections; /* a bit for each vertex; the others refract */
} ChainType;

/* A chain that leads from a receiver to its light. */
typedef struct ALIGNED(16) {
    Vec3 direction;  /* in which it leaves the receiver */
    float tolerance; /* of that, as an angle; 0 if there is no solution */
    Vec3 radiance;   /* the estimate, but for the path's throughput and the receiver's BSDF */
    float optical_length;
    ChainType type;
    float basin_versine; /* of a cone that should hold most of the seeds that lead to it */
} Solution;

/* Where a receiver's random seeds are drawn from; see seeds.h. */
typedef struct {
    float count;      /* on average */
    float near_share; /* of those that are near `center` */
    Vec3 center;
    float total_versine;
    bool seeks_reflections; /* since the straight seed has found the light that only refracts */
} SeedPlan;

/* What is known so far of a receiver's light. */
typedef struct ALIGNED(16) {
    Solution straight; /* from the seed that points at the light */
    Solution random;   /* one that stands for all that the random seeds have found, */
    Vec3 seed;         /* and the seed that led to it */
    SeedPlan plan;
} Connection;

typedef enum {
    MANIFOLD_AIM,
    MANIFOLD_STRAIGHT,
    MANIFOLD_RANDOM,
    MANIFOLD_WEIGH,
    MANIFOLD_SHADE,
    MANIFOLD_STAGE_COUNT
} ManifoldStage;

typedef struct {
    Receiver *receivers;
    Connection *connections; /* beside `receivers` */
    uint32_t
        *queues[MANIFOLD_STAGE_COUNT]; /* of indices in those; the first stage takes them all */
    uint32_t stage;                    /* that a launch of the solver's pass runs */
    uint32_t is_distant;               /* the lights that the stages serve this time */
} ManifoldQueues;
