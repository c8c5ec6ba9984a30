#pragma once

#include <stdbool.h>

#include "src/import/image/bytes.h"
#include "src/import/image/jpeg_library.h"

/* Decodes a progressive JPEG on several threads, to the texels that libjpeg gives on one. `header`
 * has read the file's header, and has its output's colour space set. False if the file is of
 * another kind, unusual or damaged: `header` is unchanged then, and can read it or say why not. */
bool read_jpeg_scans_at_once(const JpegLibrary *library, j_decompress_ptr header, Bytes file,
                             uint8_t *texels);
