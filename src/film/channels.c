#include "src/film/channels.h"

#include <float.h>
#include <math.h>
#include <stdio.h>

#include "src/base/memory.h"

static const double LARGEST_HALF = 65504;

static const Channel CHANNELS[] = {
    [CHANNEL_R] = {"R", CHANNEL_FROM_RADIANCE, 0, .is_half = true},
    [CHANNEL_G] = {"G", CHANNEL_FROM_RADIANCE, 1, .is_half = true},
    [CHANNEL_B] = {"B", CHANNEL_FROM_RADIANCE, 2, .is_half = true},
    [CHANNEL_A] = {"A", CHANNEL_FROM_COVERAGE, 0, .is_half = true},
};

size_t film_channel_count(const FilmSettings *settings)
{
    return COUNT_OF(CHANNELS) + 3 * (size_t)settings->bins.count;
}

Channel film_channel(const FilmSettings *settings, size_t index)
{
    if (index >= COUNT_OF(CHANNELS)) {
        Channel layer = {.source = CHANNEL_FROM_BINS,
                         .component = (int)(index - COUNT_OF(CHANNELS))};
        snprintf(layer.name, sizeof layer.name, "t%04d.%c", layer.component / 3,
                 "RGB"[layer.component % 3]);
        return layer;
    }
    Channel channel = CHANNELS[index];
    channel.is_half = channel.is_half && !settings->full_float;
    return channel;
}

static double pixel_value(const Film *film, const Channel *channel, size_t pixel)
{
    switch (channel->source) {
    case CHANNEL_FROM_RADIANCE:
        return film->sums[3 * pixel + channel->component] / film->samples;
    case CHANNEL_FROM_COVERAGE:
        return 1;
    case CHANNEL_FROM_BINS:
        return (double)
                   film->bins[3 * pixel * (film->settings.bins.count + 1) + channel->component] *
               film->bin_unit / film->samples;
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
    size_t width = film->settings.width;
    double largest = channel->is_half ? LARGEST_HALF : (double)FLT_MAX;
    for (size_t x = 0; x < width; x++) {
        values[x] = saturate(pixel_value(film, channel, y * width + x), largest);
    }
}
