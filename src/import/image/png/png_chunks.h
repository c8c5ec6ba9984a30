/* The chunks of a PNG (W3C, "Portable Network Graphics", third edition). */
#pragma once

#include "src/base/array.h"
#include "src/import/image/texels_formats.h"

/* The bits of a colour type. */
enum { PNG_INDEXED = 1, PNG_COLOR = 2, PNG_ALPHA = 4 };

/* A chunk that the file lacks is empty. */
typedef struct {
    uint32_t width, height;
    uint32_t depth; /* bits a sample */
    uint32_t color_type;
    bool is_interlaced;
    ARRAY(Bytes) data; /* the IDAT chunks, which make one zlib stream */
    size_t data_size;
    Bytes palette, transparency, exif;
    Bytes cicp, icc, srgb, gamma, chromaticities;
} PngChunks;

/* Checks the header, and the checksums of the chunks that the pixels need. `data` must be freed
 * even after a failure. */
bool png_find_chunks(PngChunks *png, const Contents *contents, Error *error);

/* Records the colour space that the chunks declare. */
void png_declare_color_space(Texels *texels, const PngChunks *png);

static inline uint32_t png_channel_count(const PngChunks *png)
{
    return png->color_type & PNG_INDEXED
               ? 1
               : (png->color_type & PNG_COLOR ? 3 : 1) + (png->color_type & PNG_ALPHA ? 1 : 0);
}
