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

static bool denoise_source(Denoiser *denoiser, const Film *view, ChannelSource source,
                           NoisyImage guides, float *denoised, Error *error)
{
    develop_vectors(view, source, denoised);
    guides.color = denoised;
    return denoiser_run_from_host(denoiser, &guides, denoised, error);
}

/* Fills the view's denoised planes. Shadows are denoised by themselves, which cleans the alpha that
 * they make, and keeps the detail of the sky that they dim. */
static bool denoise_view(Denoiser *denoiser, Film view, Error *error)
{
    float *color = view.denoised;
    float *darkness = view.denoised_darkness;
    view.denoised = NULL;
    view.denoised_darkness = NULL;
    float *albedo = allocate(window_floats(&view), sizeof(float));
    float *normal = allocate(window_floats(&view), sizeof(float));
    develop_vectors(&view, CHANNEL_FROM_ALBEDO, albedo);
    develop_vectors(&view, CHANNEL_FROM_NORMAL, normal);
    Window window = film_window(&view.settings);
    NoisyImage guides = {window.width, window.height, NULL, albedo, normal};
    bool succeeded = !darkness || denoise_source(denoiser, &view, CHANNEL_FROM_DARKNESS, guides,
                                                 darkness, error);
    view.denoised_darkness = darkness;
    succeeded =
        succeeded && denoise_source(denoiser, &view, CHANNEL_FROM_IMAGE, guides, color, error);
    release(albedo);
    release(normal);
    return succeeded;
}

bool denoise_film(Denoiser *denoiser, Film *film, Error *error)
{
    film_drop_denoised(film);
    uint32_t views = film_view_count(&film->settings);
    size_t floats = views * window_floats(film);
    film->denoised = allocate(floats, sizeof(float));
    film->denoised_darkness = film->catcher ? allocate(floats, sizeof(float)) : NULL;
    bool succeeded = true;
    for (uint32_t i = 0; succeeded && i < views; i++) {
        succeeded = denoise_view(denoiser, film_of_view(film, i), error);
    }
    return succeeded;
}
