#include "src/film/denoised_film.h"

#include "src/base/memory.h"
#include "src/film/channels.h"

static size_t window_floats(const Film *film)
{
    Window window = film_window(&film->settings);
    return 3 * (size_t)window.width * window.height;
}

/* The source's three components, side by side for each pixel. */
static void develop_vectors(const Film *view, ChannelSource source, float *vectors)
{
    Channel channels[3];
    for (int i = 0; i < 3; i++) {
        channels[i] = (Channel){.source = source, .component = i};
    }
    film_develop_pixels(view, channels, 3, vectors);
}

/* Sets *plane to a denoised source, for every view. */
static bool denoise_source(Denoiser *denoiser, const Film *film, ChannelSource source,
                           float **plane, Error *error)
{
    Window window = film_window(&film->settings);
    size_t floats = window_floats(film);
    uint32_t views = film_view_count(&film->settings);
    float *denoised = allocate(views * floats, sizeof(float));
    float *albedo = allocate(floats, sizeof(float));
    float *normal = allocate(floats, sizeof(float));
    bool succeeded = true;
    for (uint32_t i = 0; succeeded && i < views; i++) {
        Film view = film_of_view(film, i);
        float *color = denoised + i * floats;
        develop_vectors(&view, source, color);
        develop_vectors(&view, CHANNEL_FROM_ALBEDO, albedo);
        develop_vectors(&view, CHANNEL_FROM_NORMAL, normal);
        NoisyImage image = {window.width, window.height, color, albedo, normal};
        succeeded = denoiser_run_from_host(denoiser, &image, color, error);
    }
    release(albedo);
    release(normal);
    *plane = denoised;
    return succeeded;
}

/* Shadows are denoised by themselves, which cleans the alpha that they make, and keeps the detail
 * of the sky that they dim. */
bool denoise_film(Denoiser *denoiser, Film *film, Error *error)
{
    film_drop_denoised(film);
    return (!film->catcher || denoise_source(denoiser, film, CHANNEL_FROM_DARKNESS,
                                             &film->denoised_darkness, error)) &&
           denoise_source(denoiser, film, CHANNEL_FROM_IMAGE, &film->denoised, error);
}
