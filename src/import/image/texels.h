/* An image as its file stores it, with what the file says of how to show it. Which of that applies
 * depends on the use, so it is applied later: see texels_view.h. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "src/base/error.h"
#include "src/import/file_record.h"

enum { TEXELS_MAX_SIDE = 32768, TEXELS_VIEW_COUNT = 8 };

typedef enum { TEXELS_U8, TEXELS_U16, TEXELS_FLOAT } TexelFormat;

/* How the stored rows become the picture's: they are mirrored first, and then transposed. */
enum { ORIENT_MIRROR_X = 1, ORIENT_MIRROR_Y = 2, ORIENT_TRANSPOSE = 4 };

typedef struct ColorTransform ColorTransform;

typedef struct Texels {
    uint32_t width, height;
    TexelFormat format;
    bool has_alpha;      /* without it, the fourth channel is opaque */
    void *rgba;          /* always four channels, undecoded: no gamma applied */
    FileRecords sources; /* the file; none for an image that was decoded from memory */

    unsigned orientation;      /* ORIENT_ bits; with none, rows run from the top */
    bool is_premultiplied;     /* and some texel is partly covered */
    bool is_linear;            /* integers are otherwise sRGB, where they are colours */
    ColorTransform *transform; /* to linear Rec. 709; NULL if the line above says it all */
    const char *unhonoured;    /* a colour space that is not applied, in words; or NULL */

    struct Texels *views[TEXELS_VIEW_COUNT]; /* those that texels_view has made */
} Texels;

/* Reads PNG, JPEG, WebP, TIFF, BMP, TGA, Radiance HDR, PFM or EXR, whatever the file is called.
 * Grey fills all three colours. Floats come back finite and not negative. Safe to call from several
 * threads at once. */
bool texels_read(Texels *texels, const char *path, Error *error);

/* The same for a file in memory. */
bool texels_decode(Texels *texels, const char *bytes, size_t size, const char *name, Error *error);

static inline size_t texel_size(TexelFormat format)
{
    return format == TEXELS_U8 ? 4 : format == TEXELS_U16 ? 8 : 16;
}

/* Value `index` of the four that each texel has. Integers run from 0 to 1. */
static inline float texel_value(const Texels *texels, size_t index)
{
    if (texels->format == TEXELS_U8) {
        return (float)((const uint8_t *)texels->rgba)[index] / 255;
    }
    if (texels->format == TEXELS_U16) {
        return (float)((const uint16_t *)texels->rgba)[index] / 65535;
    }
    return ((const float *)texels->rgba)[index];
}

/* Negative values become 0, and integers are clipped at 1. */
static inline void set_texel_value(Texels *texels, size_t index, float value)
{
    value = value > 0 ? value : 0;
    float fraction = value < 1 ? value : 1;
    if (texels->format == TEXELS_U8) {
        ((uint8_t *)texels->rgba)[index] = (uint8_t)(fraction * 255 + 0.5f);
    } else if (texels->format == TEXELS_U16) {
        ((uint16_t *)texels->rgba)[index] = (uint16_t)(fraction * 65535 + 0.5f);
    } else {
        ((float *)texels->rgba)[index] = value;
    }
}

void texels_free(Texels *texels);
