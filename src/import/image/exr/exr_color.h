/* The colour space of an EXR. */
#pragma once

#include <openexr.h>

#include "src/import/image/texels.h"

/* Records what the part's header declares, or else the first part's. */
void exr_declare_color_space(Texels *texels, exr_const_context_t file, int part);
