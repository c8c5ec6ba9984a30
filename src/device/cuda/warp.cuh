/* What the lanes of a warp do together. */
#pragma once

#include "kernels/compat.h"

constexpr uint32_t LANES = 32;
constexpr uint32_t ALL_LANES = ~0u;

DEVICE uint32_t lane_id()
{
    return threadIdx.x % LANES;
}

DEVICE uint32_t count_lanes_below(uint32_t lanes)
{
    return __popc(lanes & ((1u << lane_id()) - 1u));
}

DEVICE uint32_t warp_or(uint32_t bits)
{
#if __CUDA_ARCH__ >= 800
    return __reduce_or_sync(ALL_LANES, bits);
#else
    for (uint32_t distance = 1; distance < LANES; distance *= 2) {
        bits |= __shfl_xor_sync(ALL_LANES, bits, distance);
    }
    return bits;
#endif
}

/* The sum of this lane's value and those below it. */
DEVICE uint32_t warp_running_sum(uint32_t value)
{
    for (uint32_t distance = 1; distance < LANES; distance *= 2) {
        uint32_t below = __shfl_up_sync(ALL_LANES, value, distance);
        value += lane_id() >= distance ? below : 0;
    }
    return value;
}

/* A value that waits in memory. When registers run short, nvcc spills whatever it likes,
 * everywhere: so a rare stretch of hungry code would slow the loop around it. Both indices are 0,
 * but nvcc cannot know that, and so must really store the value and load it again. */
template <typename Value> struct Parked {
    Value places[2];

    __device__ void put(const Value &value)
    {
        places[blockIdx.y] = value;
    }

    __device__ Value get() const
    {
        return places[blockIdx.z];
    }
};
