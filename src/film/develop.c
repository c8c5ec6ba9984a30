/* Develops a film that is on the host. */
#include "kernels/film/develop.h"

#include "src/base/memory.h"
#include "src/base/runtime.h"
#include "src/film/channels.h"

static const double LARGEST_HALF = 65504;

Undeveloped film_layout(const FilmSettings *settings)
{
    Window region = film_region(settings);
    Window window = film_window(settings);
    return (Undeveloped){
        .region_width = region.width,
        .region_height = region.height,
        .window = {window.x - region.x, window.y - region.y, window.width, window.height},
        .is_transparent = settings->transparent,
        .bin_count = settings->bins.count};
}

#define AS_COPIED_PLANE(Type, name) .name = film->name,

static Undeveloped undeveloped(const Film *film)
{
    Undeveloped sums = film_layout(&film->settings);
    sums.planes = (FilmPlanes){FILM_PLANES(AS_COPIED_PLANE)};
    sums.samples = film->samples;
    sums.bin_unit = film->bin_unit;
    sums.denoised = film->denoised;
    sums.denoised_darkness = film->denoised_darkness;
    return sums;
}

static bool holds_channel(ChannelSpan span, const Channel *channel)
{
    return span.source == channel->source &&
           (uint32_t)channel->component - span.first_component < span.count;
}

static void copy_developed_row(const Film *film, const Channel *channel, uint32_t y, double largest,
                               float *values)
{
    ChannelSpan span;
    size_t index = 0;
    while (film_channel_span(&film->settings, index, &span) && !holds_channel(span, channel)) {
        index++;
    }
    FilmLayer layer;
    film_layer(&film->settings, span.layer, &layer);
    size_t width = film_window(&film->settings).width;
    const float *row = film->developed[span.layer] + y * width * layer.channel_count + span.offset +
                       ((uint32_t)channel->component - span.first_component);
    for (size_t x = 0; x < width; x++) {
        values[x] = saturate_to((double)row[x * layer.channel_count], largest);
    }
}

/* It is inlined, so that what a caller holds constant folds away. */
DEVICE void develop_row(const Undeveloped *film, ChannelSource source, int component, uint32_t y,
                        double largest, float *restrict values)
{
    for (uint32_t x = 0; x < film->window.width; x++) {
        WindowPixel pixel = {0, x, y};
        values[x] = saturate_to(developed_value(film, source, component, pixel), largest);
    }
}

/* Nearly every image is colour and alpha alone, from a film without catchers or tallies. */
static void develop_plain_row(Undeveloped film, const Channel *channel, uint32_t y, double largest,
                              float *values)
{
    film.planes.catcher = NULL;
    film.planes.catcher_squares = NULL;
    film.planes.tallies = NULL;
    film.denoised_darkness = NULL;
    if (channel->source == CHANNEL_FROM_IMAGE) {
        develop_row(&film, CHANNEL_FROM_IMAGE, channel->component, y, largest, values);
    } else {
        develop_row(&film, CHANNEL_FROM_COVERAGE, 0, y, largest, values);
    }
}

void film_develop_row(const Film *film, const Channel *channel, uint32_t y, float *values)
{
    double largest = channel->is_half ? LARGEST_HALF : (double)FLT_MAX;
    bool is_rgba =
        channel->source == CHANNEL_FROM_IMAGE || channel->source == CHANNEL_FROM_COVERAGE;
    if (film->developed) {
        copy_developed_row(film, channel, y, largest, values);
    } else if (is_rgba && !film->catcher && !film->tallies) {
        develop_plain_row(undeveloped(film), channel, y, largest, values);
    } else {
        Undeveloped sums = undeveloped(film);
        develop_row(&sums, channel->source, channel->component, y, largest, values);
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
