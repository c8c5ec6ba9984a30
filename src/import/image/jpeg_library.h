/* The functions of libjpeg, which is loaded when a file needs it. */
#pragma once

#include <stdint.h>
#include <stdio.h>

/* These need FILE. */
#include <jerror.h>
#include <jpeglib.h>

#include "src/base/shared_library.h"

#define JPEG_FUNCTIONS(X)      \
    X(jpeg_CreateDecompress)   \
    X(jpeg_destroy_decompress) \
    X(jpeg_mem_src)            \
    X(jpeg_read_coefficients)  \
    X(jpeg_read_header)        \
    X(jpeg_read_icc_profile)   \
    X(jpeg_read_scanlines)     \
    X(jpeg_save_markers)       \
    X(jpeg_start_decompress)   \
    X(jpeg_std_error)

typedef struct {
    JPEG_FUNCTIONS(SHARED_POINTER)
} JpegLibrary;

/* From a decoder that has been started, with four channels. */
static inline void read_jpeg_rows(const JpegLibrary *library, j_decompress_ptr jpeg,
                                  uint8_t *texels)
{
    while (jpeg->output_scanline < jpeg->output_height) {
        JSAMPROW row = texels + 4 * (size_t)jpeg->output_width * jpeg->output_scanline;
        library->jpeg_read_scanlines(jpeg, &row, 1);
    }
}
