/* The scene's lights, as they are stored. */
#pragma once

#include "kernels/maths/vector.h"

typedef enum {
    LIGHT_SURFACE, /* one emitting primitive */
    LIGHT_POINT,
} LightKind;

/* A light that has a place. */
typedef struct ALIGNED(16) {
    uint32_t kind;
    uint32_t instance;
    uint32_t index; /* of the primitive, or among the point lights */
    uint32_t node;  /* its leaf in the tree; NONE if it gives no light */
} Light;

typedef struct {
    Vec3 position;
    Vec3 intensity;
} PointLight;

/* What some lights amount to from afar. A node's two children lie side by side, the first at an
 * even index; the root is at 1. */
typedef struct ALIGNED(16) {
    Vec3 center;
    float radius;
    Vec3 axis;
    float cos_spread; /* every normal is within this angle of the axis; -1 if they shine all ways */
    float intensity;  /* the sum of each light's greatest */
    uint32_t parent;
    uint32_t first_child; /* NONE in a leaf */
    uint32_t light;       /* in a leaf */
} LightNode;

enum { LIGHT_ROOT = 1 };

typedef enum { DISTANT_SUN, DISTANT_SKY } DistantKind;

/* A light that is the same from everywhere. */
typedef struct {
    uint32_t kind;
    Vec3 color;    /* a sun's irradiance, or a sky's radiance */
    Vec3 toward;   /* the sun */
    float versine; /* 1 - cos(the sun's angular radius); 0 makes it sharp */
    float weight;  /* its claim on the light samples */
} DistantLight;

typedef struct {
    const Light *placed;
    const PointLight *points;
    const LightNode *tree; /* NULL if no placed light shines */
    const DistantLight *distant;
    uint32_t distant_count;
} Lights;
