/* The pass that opens a round: it refills the path queue, and empties the others. */
#pragma once

#include "kernels/wavefront/wave.h"

/* One thread, once the shadow rays have been traced. */
DEVICE void empty_shadow_queue(const Wave *wave)
{
    WaveCounts *counts = wave->counts;
    counts->rays += counts->shadow_rays;
    counts->shadow_rays = 0;
    for (int stripe = 0; stripe < STRIPES; stripe++) {
        counts->shadows_taken[stripe].value = 0;
    }
}

/* One thread: the survivors are this round's paths, and fresh ones get the rest of the queue, until
 * `total` have started. */
DEVICE void plan_round(const Wave *wave, uint32_t total)
{
    WaveCounts *counts = wave->counts;
    uint32_t waiting = total - counts->started;
    uint32_t survivors = counts->survivors;
    counts->rays += counts->paths;
    counts->fresh = min_word(waiting, wave->capacity - survivors);
    counts->started += counts->fresh;
    counts->paths = survivors + counts->fresh;
    counts->survivors = 0;
    empty_shadow_queue(wave);
    for (int stripe = 0; stripe < STRIPES; stripe++) {
        counts->paths_taken[stripe].value = 0;
    }
    for (int kind = 0; kind < SHADE_KIND_COUNT; kind++) {
        counts->sorted[kind].value = 0;
    }
    counts->manifold[MANIFOLD_AIM].value = 0;
}

/* One thread. A caught path has its hit already, so in its first round it has no ray to trace. */
DEVICE void leave_out_fresh_paths(const Wave *wave)
{
    wave->counts->paths -= wave->counts->fresh;
}
