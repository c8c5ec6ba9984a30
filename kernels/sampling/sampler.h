/* The random numbers of one sample of one pixel. They are a pure function of (seed, frame, pixel,
 * sample, dimension), so any sample can be replayed on any thread or device.
 *
 * Each dimension is a pair: the first two coordinates of Sobol's sequence, shuffled and
 * Owen-scrambled by seeds of its own. Any aligned run of 2^k samples is stratified, whatever the
 * total. Burley, "Practical Hash-based Owen Scrambling", 2020. */
#pragma once

#include "kernels/math/vector.h"
#include "kernels/sampling/hash.h"

typedef struct {
    uint32_t pixel_seed;
    uint32_t reversed_sample;
} Sampler;

DEVICE Sampler sampler_for(uint32_t frame_seed, uint32_t pixel, uint32_t sample)
{
    Sampler sampler = {hash_with(frame_seed, pixel), reverse_bits(sample)};
    return sampler;
}

/* Flips each bit by a hash of the bits below it, which is Owen's scrambling of a number written
 * backwards. The constants are from Vegdahl, "Building a Better LK Hash", 2021. */
DEVICE uint32_t scramble_reversed(uint32_t bits, uint32_t seed)
{
    bits ^= bits * 0x3D20ADEAu;
    bits += seed;
    bits *= seed >> 16 | 1u;
    bits ^= bits * 0x05526C56u;
    bits ^= bits * 0x53A22864u;
    return bits;
}

/* Sobol's second coordinate, backwards. Its matrix is Pascal's triangle modulo 2, which is made of
 * copies of itself, so five steps multiply by it. */
DEVICE uint32_t sobol_second_reversed(uint32_t index)
{
    index ^= index >> 1 & 0x55555555u;
    index ^= index >> 2 & 0x33333333u;
    index ^= index >> 4 & 0x0F0F0F0Fu;
    index ^= index >> 8 & 0x00FF00FFu;
    return index ^ index >> 16;
}

/* Two stratified numbers in [0, 1). */
DEVICE Vec2 sample_pair(Sampler sampler, uint32_t dimension)
{
    uint32_t order_seed = hash_with(sampler.pixel_seed, dimension);
    uint32_t x_seed = hash_word(order_seed);
    uint32_t y_seed = hash_word(x_seed);
    uint32_t index = reverse_bits(scramble_reversed(sampler.reversed_sample, order_seed));
    uint32_t x = scramble_reversed(index, x_seed);
    uint32_t y = scramble_reversed(sobol_second_reversed(index), y_seed);
    return vec2(unit_float(reverse_bits(x)), unit_float(reverse_bits(y)));
}

/* The same for every pixel, starting at (0, 0). */
DEVICE Vec2 plain_sobol_pair(Sampler sampler)
{
    uint32_t second = reverse_bits(sobol_second_reversed(reverse_bits(sampler.reversed_sample)));
    return vec2(unit_float(sampler.reversed_sample), unit_float(second));
}

/* Unstratified bits, for decisions whose number is not known beforehand. */
DEVICE uint32_t sample_bits(Sampler sampler, uint32_t dimension)
{
    return hash_with(hash_with(sampler.pixel_seed, dimension), sampler.reversed_sample);
}
