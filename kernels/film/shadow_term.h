/* What the shadows on catchers add to a film's other sums when it is developed. */
#pragma once

#include "kernels/film/development.h"

/* One pixel's entries in the planes of catcher.h. */
typedef struct {
    const double *sums;    /* NULL if the scene has no catcher */
    const double *squares; /* NULL without the variance */
    double ratio;
} PixelShadow;

DEVICE PixelShadow shadow_of_sums(const double *sums, const double *squares)
{
    PixelShadow shadow = {sums, squares, sums ? shadow_ratio(sums) : 1};
    return shadow;
}

/* The variance of a ratio of sums, by the delta method: to first order, a sample adds its backdrop
 * times the ratio, and moves the ratio by (received - ratio x bare) / the sum of the bare light. */
DEVICE double squared_samples(PixelShadow shadow, int component)
{
    const double *squares = shadow.squares;
    double ratio = shadow.ratio;
    double of_backdrop = ratio * ratio * squares[CATCHER_BACKDROP + component];
    if (ratio == 1) {
        return of_backdrop;
    }
    double gain = shadow.sums[CATCHER_BACKDROP + component] / shadow.sums[CATCHER_BARE];
    double residuals = squares[CATCHER_RECEIVED] - 2 * ratio * squares[CATCHER_PRODUCT] +
                       ratio * ratio * squares[CATCHER_BARE];
    return of_backdrop + gain * gain * residuals;
}

/* The term for the sum that a source is developed from: for the coverage that is the escapes, and
 * for the variance the squares. It is 0 for the sources that shadows leave alone. */
DEVICE double shadow_term(bool is_transparent, PixelShadow shadow, ChannelSource source,
                          int component)
{
    if (!shadow.sums || is_transparent != (source == CHANNEL_FROM_COVERAGE)) {
        return 0;
    }
    switch (source) {
    case CHANNEL_FROM_IMAGE:
    case CHANNEL_FROM_RADIANCE:
    case CHANNEL_FROM_COVERAGE:
    case CHANNEL_FROM_EMISSION:
        return shadow.ratio * shadow.sums[CATCHER_BACKDROP + component];
    case CHANNEL_FROM_VARIANCE:
        return shadow.squares ? squared_samples(shadow, component) : 0;
    default:
        return 0;
    }
}
