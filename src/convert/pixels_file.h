/* The pixels of an `image` node, as a PNG of integers or an EXR of floats. */
#pragma once

#include "src/base/error.h"
#include "src/description/pixels.h"

/* NULL if neither would be read back alike: an EXR's colours are premultiplied by its alpha. */
const char *pixels_file_suffix(const Pixels *pixels);

bool pixels_file_save(const char *path, const Pixels *pixels, Error *error);
