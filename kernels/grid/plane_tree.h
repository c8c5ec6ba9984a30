/* No grid can hold an infinite plane, so where there are many, a ray finds them in a threaded tree.
 * A node bounds the equations of its planes, and a ray skips it if both its ends are on one side of
 * them all. */
#pragma once

#include "kernels/math/vector.h"

/* The most that rounding does to a plane's test, as a share of the terms in it. */
#define PLANE_ROUNDING (16.0f * ULP)

/* A plane's equation is dot(xyz, p) + w = 0, with p counted from the tree's origin. A node's first
 * child follows it, and the second follows the first's subtree. */
typedef struct ALIGNED(16) {
    float normal;       /* how far a plane's xyz may be from the middle's, with room for rounding */
    float offset;       /* likewise for w */
    uint32_t skip;      /* the node after its subtree */
    uint32_t primitive; /* a leaf's plane; NONE in the other nodes */
} PlaneSpread;

typedef struct {
    Vec4 middle;
    PlaneSpread spread;
} PlaneNode;

typedef struct {
    const PlaneNode *nodes;
    uint32_t node_count;
    uint32_t plane_count; /* they are the first of the loose primitives; 0 if there is no tree */
    Vec3 origin;
} PlaneTree;

DEVICE float plane_value(Vec4 plane, Vec3 point)
{
    return dot(xyz(plane), point) + plane.w;
}

/* How soon the ray crosses a node's middle plane: 1 over the t, so that never is at most 0. */
DEVICE float nearness(const PlaneNode *node, Vec3 start, Vec3 direction)
{
    Vec4 middle = read_vec4(&node->middle);
    return quick_divide(-dot(xyz(middle), direction), plane_value(middle, start));
}

/* A plane that the ray is likely to cross early. Testing it first shortens the ray for the search.
 */
DEVICE uint32_t guess_plane(const PlaneTree *tree, Vec3 origin, Vec3 direction)
{
    Vec3 start = sub(origin, tree->origin);
    const PlaneNode *node = tree->nodes;
    while (node->spread.primitive == NONE) {
        const PlaneNode *first = node + 1;
        const PlaneNode *second = tree->nodes + first->spread.skip;
        node =
            nearness(first, start, direction) > nearness(second, start, direction) ? first : second;
    }
    return node->spread.primitive;
}

/* Follows the tree from `*index` to the next plane that the ray may cross within t_max, and leaves
 * `*index` at what comes after. Gives that plane's id, or NONE. */
DEVICE uint32_t find_plane(const PlaneTree *tree, uint32_t *index, Vec3 origin, Vec3 direction,
                           float t_max)
{
    Vec3 start = sub(origin, tree->origin);
    Vec3 end = add_scaled(start, direction, minf(t_max, 1e24f));
    float start_reach = length_any(start);
    float end_reach = length_any(end);
    uint32_t found = NONE;
    while (*index < tree->node_count && found == NONE) {
        Vec4 middle = read_vec4(&tree->nodes[*index].middle);
        PlaneSpread spread = read_aligned(&tree->nodes[*index].spread);
        /* The end is only as sure as t_max, whose rounding goes with the start. */
        float offset = fmaf(PLANE_ROUNDING, start_reach, spread.offset);
        float at_start = plane_value(middle, start);
        float at_end = plane_value(middle, end) * copysignf(1.0f, at_start);
        bool is_missed = fabsf(at_start) > fmaf(spread.normal, start_reach, offset) &&
                         at_end > fmaf(spread.normal, end_reach, offset);
        *index = is_missed ? spread.skip : *index + 1;
        found = is_missed ? NONE : spread.primitive;
    }
    return found;
}
