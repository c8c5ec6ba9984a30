/* The channels of an image, how each is developed from a film, and how shards of it combine. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "kernels/film/development.h"
#include "src/film/film.h"

/* Every film has these, at these indices. */
enum { CHANNEL_R, CHANNEL_G, CHANNEL_B, CHANNEL_A };

typedef enum {
    MERGE_MEAN, /* weighted by the shards' samples */
    MERGE_SAME, /* every shard has the same values */
    MERGE_SUM,
    /* The variance of the mean of n samples: M / (n (n - 1)), or 0 for one sample, where M is the
     * sum of squared deviations from the mean. That mean is the radiance channel of the same
     * component. */
    MERGE_VARIANCE,
    /* Component 2 k is the id of rank k, and 2 k + 1 its coverage. Coverage times samples is a
     * whole number: give those to matte_add, and take the ranks from matte_ranked. */
    MERGE_RANKS,
} MergeRule;

typedef struct {
    char name[32]; /* as in the EXR */
    ChannelSource source;
    int component; /* of the source */
    bool is_half;  /* else float */
    MergeRule merge;
} Channel;

size_t film_channel_count(const FilmSettings *settings);
Channel film_channel(const FilmSettings *settings, size_t index);

/* The channel of this name, as a film of half precision would have it. False if none would. */
bool film_find_channel(const char *name, Channel *channel);

/* Fills `values` with row `y` of the window, counted from its top. They are finite at the channel's
 * precision: NaN becomes 0, and what is too large becomes the largest number there is. Only the
 * channel's source, component and precision count, so a denoiser can ask for the albedo and normal
 * of a film that has no such channels. */
void film_develop_row(const Film *film, const Channel *channel, uint32_t y, float *values);

/* Channels that make one array, such as "rgba" or "depth". They are neighbours among the film's. */
typedef struct {
    const char *name;
    size_t first_channel;
    size_t channel_count;
} FilmLayer;

/* False if the index is past the last layer. */
bool film_layer(const FilmSettings *settings, size_t index, FilmLayer *layer);

/* The channels of a layer that come from one source. */
typedef struct {
    size_t layer;    /* its index */
    uint32_t offset; /* among the layer's channels */
    ChannelSource source;
    uint32_t first_component;
    uint32_t count;
} ChannelSpan;

/* False if the index is past the last span. */
bool film_channel_span(const FilmSettings *settings, size_t index, ChannelSpan *span);

/* What developing reads of a film, but for its planes and scalars, which are left zero. */
Undeveloped film_layout(const FilmSettings *settings);

/* Fills `values` with the window's pixels, row by row from the top, each with these channels. */
void film_develop_pixels(const Film *film, const Channel *channels, size_t channel_count,
                         float *values);
