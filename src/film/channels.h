/* The channels of an image, and how each is developed from a film's sums. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "src/film/film.h"

/* Every film has these, at these indices. */
enum { CHANNEL_R, CHANNEL_G, CHANNEL_B, CHANNEL_A };

typedef enum { CHANNEL_FROM_RADIANCE, CHANNEL_FROM_COVERAGE, CHANNEL_FROM_BINS } ChannelSource;

typedef struct {
    char name[32]; /* as in the EXR */
    ChannelSource source;
    int component; /* of the source */
    bool is_half;  /* else float */
} Channel;

size_t film_channel_count(const FilmSettings *settings);
Channel film_channel(const FilmSettings *settings, size_t index);

/* Fills `values` with row `y` of one channel. They are finite at the channel's precision: NaN
 * becomes 0, and what is too large becomes the largest number there is. */
void film_develop_row(const Film *film, const Channel *channel, uint32_t y, float *values);
