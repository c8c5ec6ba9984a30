/* Solid gradient noise. Perlin, "Improving Noise", 2002, with a hash in place of his table. */
#pragma once

#include "kernels/math/vector.h"
#include "kernels/sampling/hash.h"

/* The gradient at a lattice point points to the middle of one of a cube's twelve edges. */
DEVICE float noise_gradient(uint32_t hash, Vec3 offset)
{
    uint32_t level_axis = (hash >> 2) % 3;
    float a = level_axis == 0 ? offset.y : offset.x;
    float b = level_axis == 2 ? offset.y : offset.z;
    return (hash & 1u ? -a : a) + (hash & 2u ? -b : b);
}

DEVICE float noise_fade(float t)
{
    return t * t * t * fmaf(t, fmaf(t, 6.0f, -15.0f), 10.0f);
}

/* Between about -1 and 1. */
DEVICE float gradient_noise(Vec3 p, uint32_t seed)
{
    Vec3 cell = vec3(floorf(p.x), floorf(p.y), floorf(p.z));
    float sum = 0.0f;
    for (uint32_t i = 0; i < 8; i++) {
        Vec3 corner = add(cell, vec3((float)(i & 1u), (float)(i >> 1 & 1u), (float)(i >> 2)));
        Vec3 offset = sub(p, corner);
        uint32_t hash =
            hash_with(hash_with(hash_with(seed, float_bits(corner.x)), float_bits(corner.y)),
                      float_bits(corner.z));
        Vec3 nearness = sub(broadcast(1.0f), abs3(offset));
        float weight = noise_fade(nearness.x) * noise_fade(nearness.y) * noise_fade(nearness.z);
        sum = fmaf(weight, noise_gradient(hash, offset), sum);
    }
    return sum;
}

/* From 0 to 1, with a mean of a half. Each octave is twice as fine as the last, and half as strong.
 */
DEVICE float fractal_noise(Vec3 p, uint32_t octaves)
{
    float sum = 0.0f;
    float strength = 0.5f;
    for (uint32_t octave = 0; octave < octaves; octave++) {
        sum = fmaf(strength, gradient_noise(p, octave), sum);
        p = scale(p, 2.0f);
        strength *= 0.5f;
    }
    return clampf(0.5f + sum, 0.0f, 1.0f);
}
