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

/* The same gradient as a vector. */
DEVICE Vec3 lattice_gradient(uint32_t hash)
{
    uint32_t level_axis = (hash >> 2) % 3;
    float a = hash & 1u ? -1.0f : 1.0f;
    float b = hash & 2u ? -1.0f : 1.0f;
    return level_axis == 0   ? vec3(0.0f, a, b)
           : level_axis == 1 ? vec3(a, 0.0f, b)
                             : vec3(a, b, 0.0f);
}

DEVICE float noise_fade(float t)
{
    return t * t * t * fmaf(t, fmaf(t, 6.0f, -15.0f), 10.0f);
}

DEVICE float noise_fade_slope(float t)
{
    return 30.0f * square(t * (1.0f - t));
}

/* One of the eight lattice points around a position. */
typedef struct {
    Vec3 offset; /* from it to the position */
    uint32_t hash;
} NoiseCorner;

DEVICE NoiseCorner noise_corner(Vec3 p, uint32_t seed, uint32_t i)
{
    Vec3 cell = vec3(floorf(p.x), floorf(p.y), floorf(p.z));
    Vec3 point = add(cell, vec3((float)(i & 1u), (float)(i >> 1 & 1u), (float)(i >> 2)));
    NoiseCorner corner = {sub(p, point), hash_with(hash_with(hash_with(seed, float_bits(point.x)),
                                                             float_bits(point.y)),
                                                   float_bits(point.z))};
    return corner;
}

/* Between about -1 and 1. */
DEVICE float gradient_noise(Vec3 p, uint32_t seed)
{
    float sum = 0.0f;
    for (uint32_t i = 0; i < 8; i++) {
        NoiseCorner corner = noise_corner(p, seed, i);
        Vec3 nearness = sub(broadcast(1.0f), abs3(corner.offset));
        float weight = noise_fade(nearness.x) * noise_fade(nearness.y) * noise_fade(nearness.z);
        sum = fmaf(weight, noise_gradient(corner.hash, corner.offset), sum);
    }
    return sum;
}

/* The derivatives of gradient_noise along x, y and z, and its value in w. */
DEVICE Vec4 gradient_noise_slopes(Vec3 p, uint32_t seed)
{
    Vec3 within = noise_corner(p, seed, 0).offset;
    Vec3 fade = vec3(noise_fade(within.x), noise_fade(within.y), noise_fade(within.z));
    Vec3 fade_slope =
        vec3(noise_fade_slope(within.x), noise_fade_slope(within.y), noise_fade_slope(within.z));
    Vec3 slopes = broadcast(0.0f);
    float sum = 0.0f;
    for (uint32_t i = 0; i < 8; i++) {
        NoiseCorner corner = noise_corner(p, seed, i);
        Vec3 sign = vec3(i & 1u ? 1.0f : -1.0f, i & 2u ? 1.0f : -1.0f, i & 4u ? 1.0f : -1.0f);
        Vec3 w = vec3(i & 1u ? fade.x : 1.0f - fade.x, i & 2u ? fade.y : 1.0f - fade.y,
                      i & 4u ? fade.z : 1.0f - fade.z);
        Vec3 gradient = lattice_gradient(corner.hash);
        float value = dot(gradient, corner.offset);
        Vec3 weight_slopes = mul(mul(sign, fade_slope), vec3(w.y * w.z, w.x * w.z, w.x * w.y));
        slopes = add_scaled(add_scaled(slopes, gradient, w.x * w.y * w.z), weight_slopes, value);
        sum = fmaf(w.x * w.y * w.z, value, sum);
    }
    return vec4(slopes, sum);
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

/* The derivatives of fractal_noise. Each octave is half as strong and twice as fine as the last, so
 * all are equally steep. */
DEVICE_CALL Vec3 fractal_noise_slopes(Vec3 p, uint32_t octaves)
{
    Vec3 slopes = broadcast(0.0f);
    float sum = 0.0f;
    float strength = 0.5f;
    for (uint32_t octave = 0; octave < octaves; octave++) {
        Vec4 noise = gradient_noise_slopes(p, octave);
        slopes = add_scaled(slopes, xyz(noise), 0.5f);
        sum = fmaf(strength, noise.w, sum);
        p = scale(p, 2.0f);
        strength *= 0.5f;
    }
    return fabsf(sum) < 0.5f ? slopes : broadcast(0.0f);
}
