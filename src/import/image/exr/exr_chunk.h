/* Decodes one band or tile of an EXR. */
#pragma once

#include "src/import/image/exr/exr_layer.h"

/* `rgba` is the chunk's top left texel, in an image whose rows have `image_width` texels. */
bool exr_chunk_decode(exr_const_context_t file, const ExrLayer *layer,
                      const exr_chunk_info_t *chunk, float *rgba, size_t image_width);
