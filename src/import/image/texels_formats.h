/* The readers behind texels_read. Each fills zeroed texels, which the caller releases if it fails.
 */
#pragma once

#include "src/import/contents.h"
#include "src/import/image/texels.h"

bool stb_read(Texels *texels, const Contents *contents, Error *error);
bool exr_read(Texels *texels, const Contents *contents, Error *error);

/* Sets the size that a file declares, unless it is past the limit. */
bool texels_set_size(Texels *texels, int64_t width, int64_t height, const char *path, Error *error);
