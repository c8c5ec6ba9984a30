/* Intel Open Image Denoise 2, on a card or the CPU. It is optional, so it is loaded as the program
 * runs. Threads that share a denoiser take turns. It keeps its filter while the images are of one
 * size, but no result depends on an earlier image. */
#pragma once

#include <stdint.h>

#include "kernels/film/denoiser_margin.h"
#include "src/base/error.h"

typedef struct Denoiser Denoiser;

/* The library counts an image's floats, with those of its margin, in an int. */
enum { DENOISER_MAX_PIXELS = 26000 * 26000 };

enum { DENOISE_ON_CPU = -1 };

/* Each array has three floats a pixel, row by row. */
typedef struct {
    uint32_t width; /* without any margin */
    uint32_t height;
    const float *color;  /* linear radiance, at any scale */
    const float *albedo; /* in [0, 1] */
    const float *normal; /* in [-1, 1], of any length */
} NoisyImage;

/* Of one of its arrays, with the margin. */
static inline size_t padded_floats(const NoisyImage *image)
{
    return 3 * (size_t)padded_size(image->width) * padded_size(image->height);
}

/* `card` is a CUDA device's index, or DENOISE_ON_CPU. A library that cannot use the card uses the
 * CPU, with as many threads as OpenMP would give the caller. Call it before rendering: it gives
 * NULL, and says how to get the library, if that is missing or cannot run. */
Denoiser *denoiser_open(int card, Error *error);

bool denoiser_is_on_card(const Denoiser *denoiser);

/* Denoises where the denoiser is, with no copy: for one on a card, all four arrays are that card's
 * memory, and no work on them may be pending. Each is padded as in kernels/film/denoiser_margin.h,
 * and the image must be denoisable. `denoised` may be the image's own colour, and is complete on
 * return. */
bool denoiser_run(Denoiser *denoiser, const NoisyImage *padded, float *denoised, Error *error);

/* The same for arrays on the host that have no margins, wherever the denoiser is. An image that is
 * not denoisable is only copied. */
bool denoiser_run_from_host(Denoiser *denoiser, const NoisyImage *image, float *denoised,
                            Error *error);

/* Accepts NULL. */
void denoiser_close(Denoiser *denoiser);
