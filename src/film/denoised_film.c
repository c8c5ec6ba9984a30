#include "src/film/denoised_film.h"

#include <stdlib.h>

#include "src/base/memory.h"
#include "src/film/channels.h"

/* The source's three components, side by side for each pixel. */
static float *develop_vectors(const Film *film, ChannelSource source)
{
    Window window = film_window(&film->settings);
    size_t width = window.width;
    float *vectors = allocate(3 * width * window.height, sizeof(float));
#pragma omp parallel for
    for (uint32_t y = 0; y < window.height; y++) {
        float *row = allocate(width, sizeof(float));
        for (int component = 0; component < 3; component++) {
            film_develop_row(film, &(Channel){.source = source, .component = component}, y, row);
            for (size_t x = 0; x < width; x++) {
                vectors[3 * (y * width + x) + component] = row[x];
            }
        }
        release(row);
    }
    return vectors;
}

bool denoise_film(Denoiser *denoiser, Film *film, Error *error)
{
    Window window = film_window(&film->settings);
    float *color = develop_vectors(film, CHANNEL_FROM_RADIANCE);
    float *albedo = develop_vectors(film, CHANNEL_FROM_ALBEDO);
    float *normal = develop_vectors(film, CHANNEL_FROM_NORMAL);
    NoisyImage image = {window.width, window.height, color, albedo, normal};
    bool succeeded = denoiser_run(denoiser, &image, color, error);
    release(albedo);
    release(normal);
    release(film->denoised);
    film->denoised = color;
    return succeeded;
}
