/* An image as one use of it must see it. A colour needs the file's colour space, and a normal map
 * must be left alone; glTF has even the orientation ignored. One file may serve all three. */
#pragma once

#include "src/import/image/texels.h"

enum {
    VIEW_UPRIGHT = 1,        /* by the orientation */
    VIEW_STRAIGHT_ALPHA = 2, /* premultiplied colours are divided by their alpha */
    VIEW_REC_709 = 4,        /* by the colour transform, which leaves linear values */
};

/* Those of the `wanted` steps that would change this image. For most images, there are none. */
unsigned texels_view_steps(const Texels *texels, unsigned wanted);

/* The image after the steps that texels_view_steps gave. It is made once, and `texels` owns it. */
const Texels *texels_view(Texels *texels, unsigned steps);

/* The memory that the texels take, with the view that a colour would need. */
size_t texels_memory(const Texels *texels);
