/* The readers behind texels_read. Each fills zeroed texels, which the caller releases if it fails.
 */
#pragma once

#include "src/import/contents.h"
#include "src/import/image/bytes.h"
#include "src/import/image/texels.h"

bool png_read(Texels *texels, const Contents *contents, Error *error);
bool jpeg_read(Texels *texels, const Contents *contents, Error *error);
bool webp_read(Texels *texels, const Contents *contents, Error *error);
bool tiff_read(Texels *texels, const Contents *contents, Error *error);
bool bmp_read(Texels *texels, const Contents *contents, Error *error);
bool tga_read(Texels *texels, const Contents *contents, Error *error);
bool radiance_read(Texels *texels, const Contents *contents, Error *error);
bool pfm_read(Texels *texels, const Contents *contents, Error *error);
bool exr_read(Texels *texels, const Contents *contents, Error *error);

/* TGA has no signature, so this tells whether the header makes sense. */
bool tga_has_header(Bytes file);

static inline Bytes bytes_of(const Contents *contents)
{
    return (Bytes){(const uint8_t *)contents->bytes, contents->size};
}

/* Sets the size that a file declares, unless it is past the limit. */
bool texels_set_size(Texels *texels, int64_t width, int64_t height, const char *path, Error *error);

/* Makes zeroed texels of that size, followed by `spare_bytes`. A reader first checks that the file
 * could hold so many. */
bool texels_allocate(Texels *texels, TexelFormat format, size_t spare_bytes, const char *path,
                     Error *error);

/* Each sets the error, and is false. */
bool fail_as_cut_off(const Texels *texels, const Contents *contents, Error *error);
bool fail_as_too_large(const char *path, Error *error);
