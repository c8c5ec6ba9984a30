/* The light tree, a BVH over the bounded lights. Sampling descends it, choosing each child in
 * proportion to its importance. Conty Estevez and Kulla, "Importance Sampling of Many Lights with
 * Adaptive Tree Splitting", 2018. */
#pragma once

#include "kernels/light/records.h"
#include "kernels/light/sample.h"
#include "kernels/sampling/distributions.h"
#include "kernels/sampling/hash.h"

/* An angle from 0 to pi. */
typedef struct {
    float cosine;
    float sine;
} Angle;

DEVICE Angle angle_from_cosine(float cosine)
{
    Angle angle = {cosine, sine_from_cosine(cosine)};
    return angle;
}

/* a - b, but not below 0. */
DEVICE Angle angle_less(Angle a, Angle b)
{
    bool is_covered = a.cosine >= b.cosine;
    Angle rest = {is_covered ? 1.0f : fmaf(a.cosine, b.cosine, a.sine * b.sine),
                  is_covered ? 0.0f : fmaf(a.sine, b.cosine, -a.cosine * b.sine)};
    return rest;
}

/* An upper bound on the emitters' cosine toward a point at -offset from the node's centre. */
DEVICE float emitting_cosine(const LightNode *node, float cos_spread, Vec3 offset, Vec3 half_size)
{
    float inv_distance = quick_inverse_sqrt(dot(offset, offset));
    float sine = length(half_size) * inv_distance;
    if (!(sine < 1.0f)) {
        return 1.0f;
    }
    Vec4 cone = read_vec4((const Vec4 *)&node->axis);
    Angle size = {sine_from_cosine(sine), sine};
    Angle off_axis = angle_from_cosine(-dot(xyz(cone), offset) * inv_distance);
    float cosine = angle_less(angle_less(off_axis, angle_from_cosine(cos_spread)), size).cosine;
    float cos_beam = cone.w;
    return cosine >= cos_beam ? cosine : 0.0f;
}

/* An estimate of the irradiance from a node, which is 0 only if the true irradiance is. Over lights
 * that are spread between two distances, 1 / d^2 averages to one over their product; a point among
 * them is taken to be no nearer to one than they are to each other. The cosine at the lit point is
 * kept from vanishing, since shading normals and glossy lobes can make much of grazing light. */
DEVICE float node_importance(const LightNode *node, LightSampleContext context)
{
    const float min_cosine = 0.02f;
    /* Each vector is read together with the number that follows it. */
    Vec4 middle = read_vec4((const Vec4 *)&node->center);
    Vec4 extent = read_vec4((const Vec4 *)&node->half_size);
    Vec3 offset = sub(xyz(middle), context.position);
    Vec3 half_size = xyz(extent);
    float cos_spread = middle.w;
    float intensity = extent.w;
    float farthest = maxf(length(add(abs3(offset), half_size)), 1e-15f);
    float nearest =
        maxf(length(max3(sub(abs3(offset), half_size), broadcast(0.0f))), node->spacing * farthest);
    float inv_distance = quick_inverse_sqrt(nearest * farthest);
    float importance = intensity * square(inv_distance);
    if (cos_spread > -1.0f) {
        importance *= emitting_cosine(node, cos_spread, offset, half_size);
    }
    if (has_normal(context)) {
        float height = dot(context.normal, offset) + dot(abs3(context.normal), half_size);
        importance *= height > 0.0f ? minf(fmaf(height, inv_distance, min_cosine), 1.0f) : 0.0f;
    }
    return minf(importance, 1e37f);
}

/* The probability of going to the first of two siblings; negative if both have an importance of 0.
 * Any importance above 0 keeps a probability that floats and the random numbers can resolve. */
DEVICE float first_child_probability(const LightNode *siblings, LightSampleContext context)
{
    const float min_probability = 1e-4f;
    if (siblings->fixed_probability > 0.0f) {
        return siblings->fixed_probability;
    }
    float first = node_importance(siblings, context);
    float second = node_importance(siblings + 1, context);
    if (first > 0.0f && second > 0.0f) {
        return clampf(quick_divide(first, first + second), min_probability, 1.0f - min_probability);
    }
    return first > 0.0f ? 1.0f : second > 0.0f ? 0.0f : -1.0f;
}

typedef struct {
    uint32_t light; /* NONE if none can reach the point */
    float probability;
} LightChoice;

/* Descends from a node that was chosen with `node_probability`. Each choice uses up some of u's 24
 * bits, so in a deep tree `seed` takes over from it. */
DEVICE LightChoice light_tree_sample(const LightNode *tree, uint32_t node, float node_probability,
                                     LightSampleContext context, float u, uint32_t seed)
{
    LightChoice choice = {NONE, node_probability};
    while (tree[node].child < LIGHT_LEAF) {
        uint32_t first = tree[node].child;
        float probability = first_child_probability(tree + first, context);
        if (probability < 0.0f) {
            return choice;
        }
        u = choice.probability < 1e-3f ? unit_float(hash_with(seed, node)) : u;
        bool takes_first = choose(&u, probability);
        choice.probability *= takes_first ? probability : 1.0f - probability;
        node = takes_first ? first : first + 1;
    }
    choice.light = tree[node].child - LIGHT_LEAF;
    return choice;
}

/* The probability that light_tree_sample goes from `root` to a leaf below it. */
DEVICE float light_tree_pmf(const LightNode *tree, uint32_t root, LightSampleContext context,
                            uint32_t node)
{
    float probability = 1.0f;
    for (; node != root; node = tree[node].parent) {
        float first = first_child_probability(tree + (node & ~1u), context);
        probability *= first < 0.0f ? 0.0f : node % 2 == 0 ? first : 1.0f - first;
    }
    return probability;
}
