#include "src/film/denoised_film.h"

#include "src/base/memory.h"
#include "src/film/channels.h"

/* The source's three components, side by side for each pixel. */
static float *develop_vectors(const Film *film, ChannelSource source)
{
    Window window = film_window(&film->settings);
    Channel channels[3];
    for (int i = 0; i < 3; i++) {
        channels[i] = (Channel){.source = source, .component = i};
    }
    float *vectors = allocate((size_t)window.width * window.height, sizeof(float[3]));
    film_develop_pixels(film, channels, 3, vectors);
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
