/* OpenEXR: every channel of a film, in linear Rec. 709, as one part of PIZ-compressed scan lines.
 */
#pragma once

#include <openexr.h>

#include "src/film/channels.h"
#include "src/output/image.h"
#include "src/output/staged_file.h"

/* Compresses on the calling thread's OpenMP team. Gives NULL, or what went wrong. */
const char *encode_exr(StagedFile *file, const Image *image);

bool read_exr_stamp(const char *path, ImageStamp *stamp);

/* A film's channels in the order that a file holds them. Release them with free(). */
Channel *exr_sorted_channels(const FilmSettings *settings, size_t *count);

exr_attr_box2i_t exr_box_of(Window window);
