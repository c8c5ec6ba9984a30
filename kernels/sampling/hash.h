/* White noise from integers. */
#pragma once

#include "kernels/math/scalar.h"

/* A permutation in which each input bit flips about half of the output's. The multipliers are from
 * Wellons's search for low-bias hashes. */
DEVICE uint32_t hash_word(uint32_t x)
{
    x = (x ^ x >> 16) * 0x21F0AAADu;
    x = (x ^ x >> 15) * 0x735A2D97u;
    return x ^ x >> 15;
}

/* Stirs one more word into a hash. */
DEVICE uint32_t hash_with(uint32_t hash, uint32_t word)
{
    return hash_word(hash ^ (word + 1u) * 0x9E3779B9u);
}

/* In [0, 1), from the high bits. */
DEVICE float unit_float(uint32_t bits)
{
    return (float)(bits >> 8) * (1.0f / 16777216.0f);
}
