/* An image as its file stores it: plain values that know nothing of colour spaces or devices. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "src/base/error.h"
#include "src/import/file_record.h"

enum { TEXELS_MAX_SIDE = 32768 };

typedef enum { TEXELS_U8, TEXELS_U16, TEXELS_FLOAT } TexelFormat;

typedef struct {
    uint32_t width, height;
    TexelFormat format;
    bool has_alpha; /* without it, the fourth channel is opaque */
    void *rgba;     /* always four channels, rows from the top, undecoded: no gamma applied */
    void
        *owner; /* the block that texels_free releases: `rgba`, or one whose finalizer frees that */
    FileRecords sources; /* the file; none for an image that was decoded from memory */
} Texels;

/* Reads PNG, JPEG, TGA, HDR or EXR; grey fills all three colours. Floats come back finite and not
 * negative. Safe to call from several threads at once. */
bool texels_read(Texels *texels, const char *path, Error *error);

/* The same for a file in memory, but for EXR. A zero must follow the bytes. */
bool texels_decode(Texels *texels, const char *bytes, size_t size, const char *name, Error *error);

void texels_free(Texels *texels);
