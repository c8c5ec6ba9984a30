/* JPEG, through libjpeg-turbo: the picture that a PNG would show, laid over white. */
#pragma once

#include "src/output/image.h"
#include "src/output/staged_file.h"

/* Loads the library. The error names `path` as the file that needs it. */
bool check_jpeg_library(const char *path, Error *error);

/* Gives NULL, or what went wrong. */
const char *encode_jpeg(StagedFile *file, const Image *image);

bool read_jpeg_stamp(const char *path, ImageStamp *stamp);
