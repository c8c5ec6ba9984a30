/* From the samples of a TIFF, as libtiff unpacks them, to texels. */
#pragma once

#include "src/import/image/texels.h"

typedef struct {
    uint32_t bits;        /* of a sample */
    uint32_t format;      /* SAMPLEFORMAT_UINT, and so on */
    uint32_t photometric; /* PHOTOMETRIC_RGB, and so on */
    uint32_t count;       /* of a pixel's samples */
    uint32_t color_count; /* of those, the ones before the alpha: 1, 3 or 4 */
    bool has_alpha;
    uint16_t *palette[3];  /* NULL unless it has one */
    uint32_t palette_most; /* the value that is white there */
} TiffSamples;

bool tiff_samples_are_readable(const TiffSamples *samples);

TexelFormat tiff_texel_format(const TiffSamples *samples);

/* Fills `width` texels from `first` on. `rows` has the row of each plane; or, if `is_planar` is
 * false, one row in which a pixel's samples are together. */
void tiff_convert_row(const TiffSamples *samples, const uint8_t *const *rows, bool is_planar,
                      Texels *texels, size_t first, size_t width);
