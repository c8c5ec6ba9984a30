/* From a film's planes to the values of a channel. */
#include <float.h>
#include <math.h>

#include "src/base/memory.h"
#include "src/base/runtime.h"
#include "src/film/channels.h"
#include "src/film/cryptomatte.h"
#include "src/film/shadows.h"

static const double LARGEST_HALF = 65504;

static double variance_of_mean(const Film *film, size_t place, int component, double samples)
{
    const FilmSettings *settings = &film->settings;
    PixelShadow shadow = film_shadow(film, place);
    double sum = film->sums[3 * place + component] +
                 shadow_term(settings, shadow, CHANNEL_FROM_RADIANCE, component);
    double squares = film->squares[place].sums[component] +
                     shadow_term(settings, shadow, CHANNEL_FROM_VARIANCE, component);
    double spread = squares - sum * sum / samples;
    return samples > 1 ? fmax(spread, 0) / (samples * (samples - 1)) : 0;
}

static double matte_value(const Matte *matte, int component, double samples)
{
    MatteShare share = matte_ranked(matte, component / 2);
    return component % 2 == 0 ? (double)bits_float(share.id) : share.samples / samples;
}

/* `pixel` counts in the window, and `place` in the planes. */
static double shadow_in(const Film *film, const Channel *channel, size_t pixel, size_t place)
{
    PixelShadow shadow = film_shadow(film, place);
    if (film->denoised_ratios &&
        (channel->source == CHANNEL_FROM_IMAGE || channel->source == CHANNEL_FROM_COVERAGE)) {
        shadow.ratio = (double)film->denoised_ratios[pixel];
    }
    return shadow_term(&film->settings, shadow, channel->source, channel->component);
}

static double pixel_value(const Film *film, const Channel *channel, size_t place, double shadow)
{
    double samples = film->tallies ? film->tallies[place].samples : film->samples;
    int component = channel->component;
    switch (channel->source) {
    case CHANNEL_FROM_IMAGE:
    case CHANNEL_FROM_RADIANCE:
        return (film->sums[3 * place + component] + shadow) / samples;
    case CHANNEL_FROM_COVERAGE:
        return film->escapes ? fmax(1 - (film->escapes[place] + shadow) / samples, 0) : 1;
    case CHANNEL_FROM_ALBEDO:
        return film->guides[6 * place + component] / samples;
    case CHANNEL_FROM_NORMAL:
        return film->guides[6 * place + 3 + component] / samples;
    case CHANNEL_FROM_DEPTH:
        return (double)film->centers[place].depth;
    case CHANNEL_FROM_POSITION:
        return (double)film->centers[place].position[component];
    case CHANNEL_FROM_UV:
        return (double)film->centers[place].uv[component];
    case CHANNEL_FROM_FIRST_SURFACE:
        return (double)film->first_surfaces[FIRST_SURFACE_VALUES * place + component];
    case CHANNEL_FROM_FLOW:
        return (double)film->flows[FLOW_VALUES * place + component];
    case CHANNEL_FROM_EMISSION:
        return (film->layers[3 * (LAYER_COUNT * place + LAYER_EMISSION) + component] + shadow) /
               samples;
    case CHANNEL_FROM_DIRECT:
        return film->layers[3 * (LAYER_COUNT * place + LAYER_DIRECT) + component] / samples;
    case CHANNEL_FROM_INDIRECT:
        return film->layers[3 * (LAYER_COUNT * place + LAYER_INDIRECT) + component] / samples;
    case CHANNEL_FROM_VARIANCE:
        return variance_of_mean(film, place, component, samples);
    case CHANNEL_FROM_SAMPLES:
        return samples;
    case CHANNEL_FROM_OBJECT_MATTE:
        return matte_value(&film->mattes[MATTE_KINDS * place + MATTE_OBJECT], component, samples);
    case CHANNEL_FROM_MATERIAL_MATTE:
        return matte_value(&film->mattes[MATTE_KINDS * place + MATTE_MATERIAL], component, samples);
    case CHANNEL_FROM_BINS:
        return (double)film->bins[3 * place * (film->settings.bins.count + 1) + component] *
               film->bin_unit / samples;
    case CHANNEL_FROM_CATCHER:
        return film->catcher[CATCHER_SUMS * place + component] / samples;
    case CHANNEL_FROM_CATCHER_SQUARES:
        return film->catcher_squares[CATCHER_SQUARES * place + component] / samples;
    }
    return 0;
}

static float saturate(double value, double largest)
{
    if (fabs(value) <= largest) {
        return (float)value;
    }
    return isnan(value) ? 0 : (float)copysign(largest, value);
}

void film_develop_row(const Film *film, const Channel *channel, uint32_t y, float *values)
{
    Window window = film_window(&film->settings);
    size_t first = film_row_start(&film->settings, y);
    bool is_denoised = film->denoised && channel->source == CHANNEL_FROM_IMAGE;
    double largest = channel->is_half ? LARGEST_HALF : (double)FLT_MAX;
    for (size_t x = 0; x < window.width; x++) {
        size_t pixel = (size_t)y * window.width + x;
        double shadow = film->settings.has_catcher ? shadow_in(film, channel, pixel, first + x) : 0;
        double value = is_denoised ? (double)film->denoised[3 * pixel + channel->component]
                                   : pixel_value(film, channel, first + x, shadow);
        values[x] = saturate(value, largest);
    }
}

typedef struct {
    const Film *film;
    const Channel *channels;
    size_t channel_count;
    float *values;
} InterleavedImage;

static void interleave_row(void *argument, size_t y)
{
    const InterleavedImage *image = argument;
    size_t width = film_window(&image->film->settings).width;
    float *pixels = image->values + y * width * image->channel_count;
    float *row = allocate(width, sizeof *row);
    for (size_t i = 0; i < image->channel_count; i++) {
        film_develop_row(image->film, &image->channels[i], (uint32_t)y, row);
        for (size_t x = 0; x < width; x++) {
            pixels[x * image->channel_count + i] = row[x];
        }
    }
    release(row);
}

void film_develop_pixels(const Film *film, const Channel *channels, size_t channel_count,
                         float *values)
{
    InterleavedImage image = {film, channels, channel_count, values};
    parallel_for(film_window(&film->settings).height, interleave_row, &image);
}
