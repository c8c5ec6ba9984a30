/* OpenEXR: every channel of a film, in linear Rec. 709, as one part of lossless scan lines. */
#pragma once

#include "src/output/image.h"
#include "src/output/staged_file.h"

/* Compresses on the calling thread's OpenMP team. Gives NULL, or what went wrong. */
const char *encode_exr(StagedFile *file, const Image *image);

bool read_exr_stamp(const char *path, ImageStamp *stamp);
