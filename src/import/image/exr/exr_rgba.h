/* OpenEXR's older RGBA interface, for what OpenEXRCore 3.1 cannot decode: DWA compression, and
 * luminance with chroma or other subsampled channels. It reads only the first part's main layer,
 * and only as half floats. */
#pragma once

#include "src/import/contents.h"
#include "src/import/image/texels.h"

/* Fills float texels that are allocated already, at the size of the data window, whose top left
 * pixel is (left, top). */
bool exr_rgba_read(Texels *texels, int left, int top, const Contents *contents, Error *error);
