/* What a scene's `film` node asks for. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef enum { TONEMAP_NONE, TONEMAP_NEUTRAL } Tonemap;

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
    float exposure;  /* in stops, for PNG only */
    Tonemap tonemap; /* for PNG only */
    BinSettings bins;
} FilmSettings;
