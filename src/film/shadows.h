/* What the shadows on catchers add to a film's other sums when it is developed. */
#pragma once

#include "src/film/channels.h"

/* One pixel's entries in the planes of kernels/film/catcher.h. */
typedef struct {
    const double *sums;    /* NULL if the scene has no catcher */
    const double *squares; /* NULL without the variance */
    double ratio;
} PixelShadow;

PixelShadow shadow_of_sums(const double *sums, const double *squares);

/* `place` is an index of the film's planes. */
PixelShadow film_shadow(const Film *film, size_t place);

/* The term for the sum that a source is developed from: for the coverage that is the escapes, and
 * for the variance the squares. It is 0 for the sources that shadows leave alone. */
double shadow_term(const FilmSettings *settings, PixelShadow shadow, ChannelSource source,
                   int component);
