/* Chooses among any number of placed lights, by going down a binary tree toward the child that
 * promises more. Conty Estevez and Kulla, "Importance Sampling of Many Lights with Adaptive Tree
 * Splitting", 2018. */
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

/* The most that the lights' own cosine can be, toward a point that is at -offset from their centre.
 */
DEVICE float emitting_cosine(const LightNode *node, float cos_spread, Vec3 offset, Vec3 half_size)
{
    float per_distance = quick_inverse_sqrt(dot(offset, offset));
    float sine = length(half_size) * per_distance;
    if (!(sine < 1.0f)) {
        return 1.0f;
    }
    Vec4 cone = read_vec4((const Vec4 *)&node->axis);
    Angle size = {sine_from_cosine(sine), sine};
    Angle off_axis = angle_from_cosine(-dot(xyz(cone), offset) * per_distance);
    float cosine = angle_less(angle_less(off_axis, angle_from_cosine(cos_spread)), size).cosine;
    return cosine >= cone.w ? cosine : 0.0f;
}

/* A guess at the irradiance from a node, which is 0 only if the truth is. Over lights that are
 * spread between two distances, 1 / d^2 averages to one over their product; a point among them is
 * taken to be no nearer to one than they are to each other. The receiver's cosine
 * is kept from vanishing, since shading normals and glossy lobes can make much of grazing light. */
DEVICE float node_importance(const LightNode *node, LightSampleContext receiver)
{
    const float least_cosine = 0.02f;
    Vec4 middle = read_vec4((const Vec4 *)&node->center);
    Vec4 extent = read_vec4((const Vec4 *)&node->half_size);
    Vec3 offset = sub(xyz(middle), receiver.position);
    Vec3 half_size = xyz(extent);
    float farthest = maxf(length(add(abs3(offset), half_size)), 1e-15f);
    float nearest =
        maxf(length(max3(sub(abs3(offset), half_size), broadcast(0.0f))), node->spacing * farthest);
    float per_distance = quick_inverse_sqrt(nearest * farthest);
    float importance = extent.w * square(per_distance);
    if (middle.w > -1.0f) {
        importance *= emitting_cosine(node, middle.w, offset, half_size);
    }
    if (has_one_side(receiver)) {
        float height = dot(receiver.normal, offset) + dot(abs3(receiver.normal), half_size);
        importance *= height > 0.0f ? minf(fmaf(height, per_distance, least_cosine), 1.0f) : 0.0f;
    }
    return minf(importance, 1e37f);
}

/* The probability of going to the first of two siblings; negative if neither promises light.
 * One that promises any keeps a chance that floats and the random numbers can resolve. */
DEVICE float first_child_probability(const LightNode *siblings, LightSampleContext receiver)
{
    const float least_chance = 1e-4f;
    if (siblings->fixed_chance > 0.0f) {
        return siblings->fixed_chance;
    }
    float first = node_importance(siblings, receiver);
    float second = node_importance(siblings + 1, receiver);
    if (first > 0.0f && second > 0.0f) {
        return clampf(quick_divide(first, first + second), least_chance, 1.0f - least_chance);
    }
    return first > 0.0f ? 1.0f : second > 0.0f ? 0.0f : -1.0f;
}

typedef struct {
    uint32_t light; /* NONE if none can reach the receiver */
    float probability;
} LightChoice;

/* Each choice uses up some of u's 24 bits, so in a deep tree `noise` takes over from it. */
DEVICE LightChoice tree_choose(const LightNode *tree, LightSampleContext receiver, float u,
                               uint32_t noise)
{
    LightChoice choice = {NONE, 1.0f};
    uint32_t node = LIGHT_ROOT;
    while (tree[node].below < LIGHT_LEAF) {
        uint32_t first = tree[node].below;
        float chance = first_child_probability(tree + first, receiver);
        if (chance < 0.0f) {
            return choice;
        }
        u = choice.probability < 1e-3f ? unit_float(hash_with(noise, node)) : u;
        bool takes_first = choose(&u, chance);
        choice.probability *= takes_first ? chance : 1.0f - chance;
        node = takes_first ? first : first + 1;
    }
    choice.light = tree[node].below - LIGHT_LEAF;
    return choice;
}

/* The probability that tree_choose ends at this leaf. */
DEVICE float tree_probability(const LightNode *tree, LightSampleContext receiver, uint32_t node)
{
    float probability = 1.0f;
    for (; node != LIGHT_ROOT; node = tree[node].parent) {
        float chance = first_child_probability(tree + (node & ~1u), receiver);
        probability *= chance < 0.0f ? 0.0f : node % 2 == 0 ? chance : 1.0f - chance;
    }
    return probability;
}
