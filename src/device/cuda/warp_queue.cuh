/* Deals a queue's rays out to the lanes that want one. */
#pragma once

#include "kernels/wavefront/intersect.h"
#include "src/device/cuda/warp.cuh"

/* One count would keep all the card's warps waiting. So each warp of a block has its own stripe of
 * the queue: every fourth run of 32 slots. */
DEVICE uint32_t slot_in_stripe(uint32_t place, uint32_t stripe)
{
    return (place / LANES * STRIPES + stripe) * LANES + place % LANES;
}

/* The answer to a claim takes a trip to the L2 cache, so a warp does other work before it looks. */
struct Claim {
    uint32_t lanes;
    uint32_t first; /* place in the stripe; only lane 0 has it */
    uint32_t queue_length;
};

/* Every lane must call it, as it must the next. */
template <TraceJob job> DEVICE Claim claim_rays(const Wave *wave, bool wants_ray)
{
    WaveCounts *counts = wave->counts;
    Counter *taken = job == TRACE_PATHS ? counts->paths_taken : counts->shadows_taken;
    Claim claim = {__ballot_sync(ALL_LANES, wants_ray), 0,
                   read_word(job == TRACE_PATHS ? &counts->paths : &counts->shadow_rays)};
    if (lane_id() == 0 && claim.lanes != 0) {
        claim.first = atomicAdd(&taken[threadIdx.x / LANES].value, __popc(claim.lanes));
    }
    return claim;
}

/* Fills the slots that are NONE, as far as the queue goes. False if the stripe has run out. */
DEVICE bool take_claimed(Claim claim, uint32_t *slot)
{
    uint32_t stripe = threadIdx.x / LANES;
    uint32_t first = __shfl_sync(ALL_LANES, claim.first, 0);
    uint32_t taken = slot_in_stripe(first + count_lanes_below(claim.lanes), stripe);
    if (*slot == NONE && taken < claim.queue_length) {
        *slot = taken;
    }
    return slot_in_stripe(first + __popc(claim.lanes), stripe) < claim.queue_length;
}

/* Claims and takes shadow rays to attenuate, but not those that an earlier stage has blocked. */
DEVICE bool take_unblocked(const Wave *wave, uint32_t *slot)
{
    constexpr uint32_t BLOCKED_TO_RETRY = 4;
    for (;;) {
        bool has_more = take_claimed(claim_rays<TRACE_SHADOWS>(wave, *slot == NONE), slot);
        if (!(wave->trace_stage & STAGE_FOLLOWS_WALK)) {
            return has_more;
        }
        bool is_blocked = *slot != NONE && is_shadow_blocked(wave, *slot);
        *slot = is_blocked ? NONE : *slot;
        if (!has_more || __popc(__ballot_sync(ALL_LANES, is_blocked)) < BLOCKED_TO_RETRY) {
            return has_more;
        }
    }
}
