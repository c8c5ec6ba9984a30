/* The film's sums for shadow catchers. A pixel shows its backdrop, dimmed by the ratio of the light
 * that its catchers receive to the light that they would receive in the bare scene: the one with
 * only catchers and lights. That is a ratio of sums, so it is taken when the film is developed. */
#pragma once

#include "kernels/math/vector.h"

/* What one camera ray adds. It is all 0 unless the ray hit a catcher. */
typedef struct {
    Vec3 backdrop;  /* the sky behind it, or white on a transparent film; times the throughput */
    float received; /* the luminance of a white catcher, */
    float bare;     /* and the same in the bare scene */
} CatcherSample;

/* A pixel's sums of those. The backdrop has red, green and blue. */
enum { CATCHER_BACKDROP = 0, CATCHER_RECEIVED = 3, CATCHER_BARE, CATCHER_SUMS };

/* The sums of their squares are in the same order, and are followed by that of received x bare. */
enum { CATCHER_PRODUCT = CATCHER_SUMS, CATCHER_SQUARES };

/* From 0 in full shadow to 1 in none. */
DEVICE double shadow_ratio(const double *sums)
{
    return sums[CATCHER_RECEIVED] < sums[CATCHER_BARE] ? sums[CATCHER_RECEIVED] / sums[CATCHER_BARE]
                                                       : 1.0;
}

DEVICE double shadowed_backdrop(const double *sums, int channel)
{
    return shadow_ratio(sums) * sums[CATCHER_BACKDROP + channel];
}
