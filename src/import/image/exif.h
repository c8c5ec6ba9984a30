/* The orientation tag, which TIFF defines and EXIF brings to JPEG, PNG and WebP. */
#pragma once

#include "src/import/image/bytes.h"

/* The ORIENT_ bits for a value of the tag. One outside 1 to 8 is upright. */
unsigned orientation_of_tag(uint32_t value);

/* The same for a block of EXIF data, with or without its "Exif" prefix. */
unsigned exif_orientation(Bytes exif);
