/* What a scene's `film` node asks for. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "kernels/film/planes.h"

/* In the order of the choices of `aovs` in src/description/node_table.c. */
enum {
    AOV_ALBEDO = 1 << 0,
    AOV_NORMAL = 1 << 1,
    AOV_DEPTH = 1 << 2,
    AOV_POSITION = 1 << 3,
    AOV_UV = 1 << 4,
    AOV_EMISSION = 1 << 5,
    AOV_DIRECT = 1 << 6,
    AOV_INDIRECT = 1 << 7,
    AOV_VARIANCE = 1 << 8,
    AOV_SAMPLES = 1 << 9,
    AOV_CRYPTOMATTE = 1 << 10,
    AOV_ID = 1 << 11,
    AOV_PART = 1 << 12,
    AOV_SURFACE_NORMAL = 1 << 13,
    AOV_MATERIAL = 1 << 14,
    AOV_FLOW = 1 << 15,
    AOV_ALL = 2 * AOV_FLOW - 1,
    AOV_ANY_LABEL = AOV_ID | AOV_PART,
    AOV_ANY_FIRST_SURFACE = AOV_ANY_LABEL | AOV_SURFACE_NORMAL | AOV_MATERIAL,
    AOV_ANY_CENTER = AOV_DEPTH | AOV_POSITION | AOV_UV | AOV_ANY_FIRST_SURFACE | AOV_FLOW,
    AOV_ANY_LAYER = AOV_EMISSION | AOV_DIRECT | AOV_INDIRECT,
};

/* Shards store these numbers. */
typedef enum { TONEMAP_NONE, TONEMAP_NEUTRAL, TONEMAP_AGX, TONEMAP_ACES, TONEMAP_COUNT } Tonemap;

/* What a `bins` node asks for. */
typedef struct {
    uint32_t count; /* 0 if the film has no bins */
    double start;
    double width;
    bool clamps;
    bool unwarps;
} BinSettings;

typedef struct {
    uint32_t width;
    uint32_t height;
    uint32_t samples;
    uint32_t seed;
    bool box_filter; /* else Gaussian */
    bool full_float; /* else half */
    float exposure;  /* in stops, for PNG and JPEG only */
    Tonemap tonemap; /* for PNG and JPEG only */
    BinSettings bins;
    Window window;  /* the pixels that are rendered; a zeroed one stands for the whole */
    uint32_t views; /* whose pixels it holds, one after another; 0 is as 1 */
    uint32_t aovs;
    bool transparent;
    bool denoise;     /* the albedo and normal are then summed, whether or not they are channels */
    float noise;      /* the relative error at which a pixel takes no more samples; 0 is off */
    bool has_catcher; /* the scene has a shadow catcher */
    bool shows_catcher_sums; /* as channels, which a shard needs */
} FilmSettings;
