/* Intel Open Image Denoise 2, on the CPU. It is optional, so it is loaded as the program runs. */
#pragma once

#include <stdint.h>

#include "src/base/error.h"

typedef struct Denoiser Denoiser;

/* The library counts an image's floats, with those of a margin that we add, in an int. */
enum { DENOISER_MAX_PIXELS = 26000 * 26000 };

/* Each array has three floats a pixel, row by row. */
typedef struct {
    uint32_t width;
    uint32_t height;
    const float *color;  /* linear radiance, at any scale */
    const float *albedo; /* in [0, 1] */
    const float *normal; /* in [-1, 1], of any length */
} NoisyImage;

/* Starts the library's threads, as many as OpenMP would give the caller. Call it before rendering:
 * it gives NULL, and says how to get the library, if that is missing or cannot run. */
Denoiser *denoiser_open(Error *error);

/* Fills `denoised`, which may be the image's own colour. An image under 8 pixels wide or high is
 * only copied. Threads that share a denoiser take turns. */
bool denoiser_run(Denoiser *denoiser, const NoisyImage *image, float *denoised, Error *error);

/* Accepts NULL. */
void denoiser_close(Denoiser *denoiser);
