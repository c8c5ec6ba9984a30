/* The scene's lights, as they are stored. */
#pragma once

#include "kernels/math/basis.h"

typedef enum {
    LIGHT_SURFACE, /* one emitting primitive */
    LIGHT_POINT,
    LIGHT_QUADTREE, /* a primitive that is sampled by its texture; its root node is added to this */
} LightKind;

/* A bounded light: one with a position, as opposed to a distant one. */
typedef struct ALIGNED(16) {
    uint32_t kind;
    uint32_t instance;
    uint32_t index; /* of the primitive, or among the point lights */
    uint32_t node;  /* its leaf in the tree; NONE if it gives no light */
} Light;

typedef struct {
    Vec3 position;
    Vec3 intensity;
    Vec3 direction;
    float cos_edge;   /* of a spot's cone; below -1 for a light that shines all ways */
    float cos_core;   /* within this it is at full strength */
    uint32_t profile; /* NONE if it has none */
} PointLight;

/* See profile.h. */
typedef struct {
    Basis axes;           /* Z is the vertical angle 0, and X the first horizontal angle */
    uint32_t first_entry; /* among the lights' tables */
    uint32_t bands;
    uint32_t sectors;
    float cone_share;  /* of the bands' cdf, that within a spot's cone */
    float solid_angle; /* about the light's power over its peak intensity */
} LightProfile;

/* A node of the light tree: bounds on the positions, directions and intensity of its lights. A
 * node's two children lie side by side, the first at an even index; the root is at 1. */
typedef struct ALIGNED(16) {
    Vec3 center;
    float cos_spread; /* every normal is within this angle of the axis; -1 if they shine all ways */
    Vec3 half_size;
    float intensity; /* the sum of the lights' peak intensities */
    Vec3 axis;
    float cos_beam; /* no light leaves at a larger angle to its normal; 0 for a surface */
    uint32_t parent;
    uint32_t child;          /* the first child; in a leaf, LIGHT_LEAF plus the light */
    float fixed_probability; /* of the first of two siblings with like bounds; else 0 */
    float spacing;           /* between its lights, as a share of its size */
} LightNode;

enum { LIGHT_ROOT = 1, LIGHT_LEAF = 1 << 30 };

/* A node of kernels/light/emission_quadtree.h. Its quadrants go by rows, from the least x and y. */
typedef struct ALIGNED(16) {
    float shares[4];      /* above 0, with a sum of 1 */
    uint32_t children[4]; /* NONE for a quadrant that is sampled evenly */
} QuadtreeNode;

typedef enum { DISTANT_SUN, DISTANT_SKY, DISTANT_MAP } DistantKind;

/* An environment map, and the guided cdfs that sample it: the marginal over its rows, then a
 * conditional for each row. */
typedef struct {
    Basis axes; /* the map's, in the world */
    uint32_t texture;
    uint32_t width;
    uint32_t height;
    uint32_t first_entry; /* among the lights' tables */
    bool is_nearest;      /* its cells are texels that are not interpolated */
    bool has_horizon;     /* it is black below that */
} EnvironmentMap;

/* A light at infinity. */
typedef struct {
    uint32_t kind;
    Vec3 color;    /* a sun's irradiance, or a sky's radiance, which its map multiplies */
    Vec3 toward;   /* the sun */
    float versine; /* 1 - cos(the sun's angular radius); 0 makes it a delta light */
    Vec3 zenith;   /* of the sky whose horizon hides the sun's disc; zero if there is none */
    float weight;  /* it is chosen in proportion to this */
    float weight_below_horizon; /* a sun's, for a point whose horizon hides it */
    float sharp_weight;         /* of the part that is sampled through smooth glass, */
    float sharp_radiance;       /* which is all that is brighter than this */
    EnvironmentMap map;
} DistantLight;

/* A rectangle; see kernels/light/portal.h. Its two axes are of unit length, and their cross product
 * points out of the room. */
typedef struct ALIGNED(16) {
    Vec3 center;
    float inv_area;
    Vec3 across;
    float half_width;
    Vec3 along;
    float half_length;
} Portal;

/* A subtree of the light tree. A subtree's descendants lie together among the nodes. */
typedef struct {
    uint32_t root;
    uint32_t first_node; /* of those; the root itself if it is a leaf */
} LightCluster;

/* A node of a light guide's k-d tree. Its two children lie side by side. */
typedef struct ALIGNED(8) {
    float split;
    uint32_t link; /* CELL_AXES x the first child + the axis; or CELL_AXES x the cell + CELL_LEAF */
} CellNode;

enum { CELL_AXES = 8, CELL_LEAF = 7, RATE_UNIT = 1 << 15 };

/* See kernels/light/guide.h. */
typedef struct {
    const CellNode *cells;
    const uint32_t *cdfs; /* from 0 to at most RATE_UNIT: each sample's in half of a word */
    const uint32_t *steering_cdfs; /* likewise, for kernels/integrators/steering.h; or NULL */
    const Portal *portals;
    const LightCluster *clusters; /* in the order of their first nodes */
    uint32_t first_portal;        /* among the sources */
    uint32_t portal_count;
    uint32_t cluster_count;
    uint32_t sky; /* the distant light that is sampled through the portals, or NONE */
} LightGuide;

typedef struct {
    const Light *bounded;
    const PointLight *points;
    const LightProfile *profiles;
    const LightNode *tree; /* NULL if no bounded light shines */
    const QuadtreeNode *quadtrees;
    const DistantLight *distant;
    const float *tables;
    uint32_t point_count;
    uint32_t distant_count;
    uint32_t segments; /* if any moves, the points and the distant ones repeat for more keys */
    LightGuide guide;  /* only with FEATURE_LIGHT_GUIDE */
} Lights;
