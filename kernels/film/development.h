/* What developing a film takes and gives; develop.h does it. */
#pragma once

#include "kernels/film/planes.h"

typedef enum {
    CHANNEL_FROM_IMAGE, /* the denoised plane if there is one, else the radiance */
    CHANNEL_FROM_RADIANCE,
    CHANNEL_FROM_COVERAGE,
    CHANNEL_FROM_ALBEDO,
    CHANNEL_FROM_NORMAL,
    CHANNEL_FROM_DEPTH,
    CHANNEL_FROM_POSITION,
    CHANNEL_FROM_UV,
    CHANNEL_FROM_FIRST_SURFACE,
    CHANNEL_FROM_FLOW,
    CHANNEL_FROM_EMISSION,
    CHANNEL_FROM_DIRECT,
    CHANNEL_FROM_INDIRECT,
    CHANNEL_FROM_VARIANCE,
    CHANNEL_FROM_SAMPLES,
    CHANNEL_FROM_OBJECT_MATTE,
    CHANNEL_FROM_MATERIAL_MATTE,
    CHANNEL_FROM_BINS,
    CHANNEL_FROM_CATCHER,         /* the means of the sums of kernels/film/catcher.h, */
    CHANNEL_FROM_CATCHER_SQUARES, /* and of their squares */
    CHANNEL_FROM_DARKNESS,        /* of the shadows on catchers, as a grey; only for the denoiser */
} ChannelSource;

/* A film's planes, with what it takes to read them. */
typedef struct {
    FilmPlanes planes;
    uint32_t region_width; /* of each view in the planes */
    uint32_t region_height;
    Window window; /* within the region */
    uint32_t samples;
    uint32_t is_transparent;
    uint32_t bin_count;
    double bin_unit;

    /* Each is NULL, or has three floats for each pixel of the window and of a margin around it. */
    const float *denoised;
    const float *denoised_darkness;
    uint32_t denoised_margin;
} Undeveloped;

/* Some components of one source, for every pixel of every view, as [view][row][column][stride]. */
typedef struct {
    Undeveloped film;
    ChannelSource source;
    uint32_t first_component;
    uint32_t component_count;
    uint32_t view_count;
    uint32_t width; /* the window's, or padded as in denoiser_margin.h */
    uint32_t height;
    uint32_t stride;
    float *values;
} Development;
