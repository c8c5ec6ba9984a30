/* The denoiser takes what lies past an image's edges for black, which leaves a strip along them. So
 * it is given a padded image, whose margin mirrors the picture. */
#pragma once

#include "kernels/compat.h"

enum { DENOISER_MARGIN = 16, DENOISER_MIN_SIDE = 8 };

/* An image that has too little to mirror would come out darker, so it is left as it is. */
DEVICE bool is_denoisable(uint32_t width, uint32_t height)
{
    return width >= DENOISER_MIN_SIDE && height >= DENOISER_MIN_SIDE;
}

DEVICE uint32_t padded_size(uint32_t size)
{
    return size + 2 * DENOISER_MARGIN;
}

/* Maps a column or row of the padded image to the one that it shows of the picture's `size`. */
DEVICE uint32_t mirrored_coordinate(uint32_t padded, uint32_t size)
{
    uint32_t folded = (padded + 2 * size * DENOISER_MARGIN - DENOISER_MARGIN) % (2 * size);
    return folded < size ? folded : 2 * size - 1 - folded;
}
