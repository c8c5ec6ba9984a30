/* Chooses among any number of placed lights, by going down a binary tree toward the child that
 * promises more. Conty Estevez and Kulla, "Importance Sampling of Many Lights with Adaptive Tree
 * Splitting", 2018. */
#pragma once

#include "kernels/lights/records.h"
#include "kernels/lights/sample.h"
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

/* A guess at the irradiance from a node, which is 0 only if the truth is. The receiver's cosine is
 * softened, since shading normals and glossy lobes can make much of grazing light. */
DEVICE float node_promise(const LightNode *node, Receiver receiver)
{
    Vec4 sphere = read_vec4((const Vec4 *)&node->center);
    Vec4 cone = read_vec4((const Vec4 *)&node->axis);
    Vec3 offset = sub(xyz(sphere), receiver.position);
    float distance_squared = dot(offset, offset);
    float radius_squared = square(sphere.w);
    if (distance_squared <= radius_squared) {
        return quick_divide(node->intensity,
                            maxf(0.5f * (radius_squared + distance_squared), 1e-30f));
    }
    float per_distance = quick_inverse_sqrt(distance_squared);
    float sine = sphere.w * per_distance;
    Angle size = {sine_from_cosine(sine), sine};
    float promise = node->intensity * square(per_distance);
    if (cone.w > -1.0f) {
        Angle off_axis = angle_from_cosine(-dot(xyz(cone), offset) * per_distance);
        Angle off_normal = angle_less(angle_less(off_axis, angle_from_cosine(cone.w)), size);
        promise *= off_normal.cosine >= node->cos_beam ? off_normal.cosine : 0.0f;
    }
    if (has_one_side(receiver)) {
        Angle incidence = angle_from_cosine(dot(receiver.normal, offset) * per_distance);
        float cosine = angle_less(incidence, size).cosine;
        promise *= cosine > 0.0f ? fmaf(cosine, 0.9f, 0.1f) : 0.0f;
    }
    return promise;
}

/* The probability of going to the first of two siblings; negative if neither promises light.
 * One that promises any keeps a chance that floats and the random numbers can resolve. */
DEVICE float first_child_chance(const LightNode *siblings, Receiver receiver)
{
    const float least_chance = 1e-4f;
    float first = node_promise(siblings, receiver);
    float second = node_promise(siblings + 1, receiver);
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
DEVICE LightChoice tree_choose(const LightNode *tree, Receiver receiver, float u, uint32_t noise)
{
    LightChoice choice = {NONE, 1.0f};
    uint32_t node = LIGHT_ROOT;
    while (tree[node].below < LIGHT_LEAF) {
        uint32_t first = tree[node].below;
        float chance = first_child_chance(tree + first, receiver);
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
DEVICE float tree_probability(const LightNode *tree, Receiver receiver, uint32_t node)
{
    float probability = 1.0f;
    for (; node != LIGHT_ROOT; node = tree[node].parent) {
        float chance = first_child_chance(tree + (node & ~1u), receiver);
        probability *= chance < 0.0f ? 0.0f : node % 2 == 0 ? chance : 1.0f - chance;
    }
    return probability;
}
