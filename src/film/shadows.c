#include "src/film/shadows.h"

PixelShadow shadow_of_sums(const double *sums, const double *squares)
{
    return (PixelShadow){sums, squares, sums ? shadow_ratio(sums) : 1};
}

PixelShadow film_shadow(const Film *film, size_t place)
{
    return shadow_of_sums(film->catcher ? film->catcher + CATCHER_SUMS * place : NULL,
                          film->catcher_squares ? film->catcher_squares + CATCHER_SQUARES * place
                                                : NULL);
}

/* The variance of a ratio of sums, by the delta method: to first order, a sample adds its backdrop
 * times the ratio, and moves the ratio by (received - ratio x bare) / the sum of the bare light. */
static double squared_samples(PixelShadow shadow, int component)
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

double shadow_term(const FilmSettings *settings, PixelShadow shadow, ChannelSource source,
                   int component)
{
    if (!shadow.sums || settings->transparent != (source == CHANNEL_FROM_COVERAGE)) {
        return 0;
    }
    switch (source) {
    case CHANNEL_FROM_IMAGE:
    case CHANNEL_FROM_RADIANCE:
    case CHANNEL_FROM_COVERAGE:
    case CHANNEL_FROM_EMISSION:
        return shadow.ratio * shadow.sums[CATCHER_BACKDROP + component];
    case CHANNEL_FROM_VARIANCE:
        return squared_samples(shadow, component);
    default:
        return 0;
    }
}
