#include "src/film/denoised_film.h"

#include "src/base/memory.h"
#include "src/film/shadows.h"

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

/* How dark each pixel's catchers are, as a grey. */
static float *develop_darkness(const Film *film)
{
    Window window = film_window(&film->settings);
    float *darkness = allocate((size_t)window.width * window.height, sizeof(float[3]));
    for (uint32_t y = 0; y < window.height; y++) {
        size_t first = film_row_start(&film->settings, y);
        for (size_t i = 0; i < 3 * (size_t)window.width; i++) {
            darkness[3 * (size_t)y * window.width + i] =
                (float)(1 - film_shadow(film, first + i / 3).ratio);
        }
    }
    return darkness;
}

/* Shadows are denoised by themselves, which cleans the alpha that they make, and keeps the detail
 * of the sky that they dim. The image gives the guides. */
static bool denoise_shadows(Denoiser *denoiser, Film *film, NoisyImage image, Error *error)
{
    size_t pixel_count = (size_t)image.width * image.height;
    float *darkness = develop_darkness(film);
    image.color = darkness;
    bool succeeded = denoiser_run_from_host(denoiser, &image, darkness, error);
    film->denoised_ratios = allocate(pixel_count, sizeof(float));
    for (size_t i = 0; i < pixel_count; i++) {
        Vec3 grey = vec3(darkness[3 * i], darkness[3 * i + 1], darkness[3 * i + 2]);
        film->denoised_ratios[i] = clampf(1.0f - average(grey), 0.0f, 1.0f);
    }
    release(darkness);
    return succeeded;
}

bool denoise_film(Denoiser *denoiser, Film *film, Error *error)
{
    film_drop_denoised(film);
    Window window = film_window(&film->settings);
    float *albedo = develop_vectors(film, CHANNEL_FROM_ALBEDO);
    float *normal = develop_vectors(film, CHANNEL_FROM_NORMAL);
    NoisyImage image = {window.width, window.height, NULL, albedo, normal};
    bool succeeded = !film->catcher || denoise_shadows(denoiser, film, image, error);
    float *color = develop_vectors(film, CHANNEL_FROM_IMAGE);
    image.color = color;
    succeeded = succeeded && denoiser_run_from_host(denoiser, &image, color, error);
    release(albedo);
    release(normal);
    film->denoised = color;
    return succeeded;
}
