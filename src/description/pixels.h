/* An image that a node holds itself, as opposed to one that it reads from a file. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { PIXELS_MAX_SIDE = 32768, PIXELS_MAX_CHANNELS = 4 };

typedef enum { PIXELS_U8, PIXELS_U16, PIXELS_FLOAT, PIXEL_TYPE_COUNT } PixelType;

typedef struct Pixels {
    PixelType type;
    size_t height;
    size_t width;
    size_t channels;    /* grey; grey and alpha; RGB; or RGB and straight alpha */
    const void *values; /* [height][width][channels], from the top */

    /* These are known once a node holds the pixels. */
    uint64_t hash; /* of all the above; it is part of stored fingerprints, so it never changes */
    bool has_negative;
} Pixels;

static inline size_t pixels_value_count(const Pixels *pixels)
{
    return pixels->height * pixels->width * pixels->channels;
}

static inline size_t pixels_size(const Pixels *pixels)
{
    size_t value_size = pixels->type == PIXELS_U8 ? 1 : pixels->type == PIXELS_U16 ? 2 : 4;
    return pixels_value_count(pixels) * value_size;
}
