/* A TIFF in memory, opened with libtiff. */
#pragma once

#include <tiffio.h>

#include "src/base/shared_library.h"
#include "src/import/image/texels_formats.h"

#define TIFF_FUNCTIONS(X)                   \
    X(TIFFClientOpenExt)                    \
    X(TIFFClose)                            \
    X(TIFFGetField)                         \
    X(TIFFGetFieldDefaulted)                \
    X(TIFFGetStrileByteCount)               \
    X(TIFFGetStrileOffset)                  \
    X(TIFFIsTiled)                          \
    X(TIFFOpenOptionsAlloc)                 \
    X(TIFFOpenOptionsFree)                  \
    X(TIFFOpenOptionsSetErrorHandlerExtR)   \
    X(TIFFOpenOptionsSetMaxSingleMemAlloc)  \
    X(TIFFOpenOptionsSetWarningHandlerExtR) \
    X(TIFFRGBAImageOK)                      \
    X(TIFFReadEncodedStrip)                 \
    X(TIFFReadEncodedTile)                  \
    X(TIFFReadRGBAImageOriented)            \
    X(TIFFIsCODECConfigured)                \
    X(TIFFSetField)

/* It must not move while it is open. */
typedef struct {
    TIFF_FUNCTIONS(SHARED_POINTER) /* these must come first */
    TIFF *tiff;
    const Contents *contents;
    uint64_t position;
    char complaint[200]; /* libtiff's last error */
} TiffFile;

/* Opens the file at its first image. */
bool tiff_open(TiffFile *file, const Contents *contents, Error *error);
void tiff_close(void *argument);

/* The value of a tag that holds one number of that size, or else its default, or else 0. */
uint16_t tiff_short(const TiffFile *file, uint32_t tag);
uint32_t tiff_long(const TiffFile *file, uint32_t tag);

/* Sets the error from libtiff's complaint, and is false. */
bool tiff_fail(const TiffFile *file, uint64_t offset, Error *error);
