/* What moves, as it is stored.
 *
 * Each path has a time of its own: a word that holds a fraction, in fixed point, of the
 * shutter. Only its high bits are used. A hit on an instance that moves has that time in the same
 * bits of its `instance`, above the index, so whatever has the hit can find the instance's pose. */
#pragma once

#include "kernels/camera/camera.h"
#include "kernels/grid/grid.h"

/* An instance that moves or deforms while the shutter is open. Its keys are spread evenly over the
 * shutter, and lie so close that it is linear between them. */
typedef struct ALIGNED(16) {
    uint32_t instance;
    uint32_t first_key; /* of its matrices to the world */
    uint32_t segments;  /* between those: a power of two, as is the next */
    /* Between the geometries that are its shape at each key, which follow its own; or 0. */
    uint32_t shape_segments;
} Movement;

typedef struct {
    const Movement *movements;
    const Matrix *keys;
    uint32_t count;       /* of the movements */
    uint32_t first_plane; /* they are the last, and are in no grid */
    uint32_t time_mask;
    uint32_t blocks_shadows; /* no moving surface lets shadow rays through */

    /* The shutter is cut into slices. Each has grids that list the movements by the OBBs that they
     * sweep during it. */
    const Grid *grids;
    const uint32_t *first_grids; /* for each slice; NONE if it has none */
    uint32_t slices;

    const Camera *cameras; /* the keys of every view that moves */
} SceneMotion;

/* Each member is NONE, or the first of a pair: for a frame later, and for a frame earlier. */
typedef struct {
    uint32_t matrices;   /* that move its points within their geometry's space */
    uint32_t primitives; /* a pair for each of its own, which it deforms into before that */
} SurfaceFlow;

/* Where points are in the frames on either side. It is apart from all that is traced, so the `flow`
 * AOV changes nothing else. The first two are NULL if no shape moves. */
typedef struct {
    const uint32_t *instances; /* for each: NONE, or the first of its pair of matrices */
    const SurfaceFlow *surfaces;
    const Matrix *matrices;
    const Primitive *primitives;
} SceneFlow;

/* A time, among keys that are spread evenly over the shutter. */
typedef struct {
    uint32_t key; /* the one before it */
    float fraction;
} KeyTime;

/* A float holds a time's bits exactly. */
enum { TIME_BITS = 24 };

DEVICE KeyTime time_among_keys(uint32_t time, uint32_t segments)
{
    float place = (float)(time >> (32 - TIME_BITS)) * ((float)segments / (float)(1 << TIME_BITS));
    KeyTime found = {(uint32_t)place, place - floorf(place)};
    return found;
}

DEVICE uint32_t nearest_key(uint32_t time, uint32_t segments)
{
    KeyTime between = time_among_keys(time, segments);
    return between.key + (between.fraction > 0.5f ? 1 : 0);
}

/* Triangles that share a corner blend it alike, so a mesh stays watertight. A tube's spoke may be
 * any that is square to its axis, and so is not blended. */
DEVICE PrimitiveVectors blend_primitives(PrimitiveVectors from, PrimitiveVectors to, float fraction)
{
    PrimitiveVectors p = {lerp3(from.a, to.a, fraction), from.b, from.c, from.tag};
    if (tag_kind(from.tag) == tag_kind(to.tag)) {
        p.b = lerp3(from.b, to.b, fraction);
        p.c = tag_kind(p.tag) == PRIMITIVE_TUBE ? from.c : lerp3(from.c, to.c, fraction);
    }
    return p;
}
