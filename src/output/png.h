/* PNG, for a quick look: the film's colour, exposed and tone-mapped, as 8-bit sRGB. That of a
 * transparent film has straight alpha. */
#pragma once

#include "src/output/image.h"
#include "src/output/staged_file.h"

/* The pixels are one chunk, which holds less than 2 GB. */
enum { PNG_MAX_PIXELS = 16384 * 16384 };

/* Gives NULL, or what went wrong. */
const char *encode_png(StagedFile *file, const Image *image);

/* The signature and the first chunk. The channels are grey, grey and alpha, RGB, or RGBA. */
void png_write_header(StagedFile *file, uint32_t width, uint32_t height, size_t channels,
                      uint8_t bits);

void png_write_chunk(StagedFile *file, const char *type, const void *data, size_t size);

bool read_png_stamp(const char *path, ImageStamp *stamp);
