/* From a film's planes to the values of its channels. The host and a card give the same bits. */
#pragma once

#include <float.h>

#include "kernels/film/denoiser_margin.h"
#include "kernels/film/shadow_term.h"

/* A pixel of the window. */
typedef struct {
    uint32_t view;
    uint32_t x;
    uint32_t y;
} WindowPixel;

DEVICE size_t place_in_planes(const Undeveloped *film, WindowPixel pixel)
{
    size_t row = (size_t)pixel.view * film->region_height + film->window.y + pixel.y;
    return row * film->region_width + film->window.x + pixel.x;
}

DEVICE const float *denoised_at(const Undeveloped *film, const float *denoised, WindowPixel pixel)
{
    uint32_t margin = film->denoised_margin;
    size_t row = (size_t)pixel.view * (film->window.height + 2 * margin) + margin + pixel.y;
    return denoised + 3 * (row * (film->window.width + 2 * margin) + margin + pixel.x);
}

/* Only the image and its alpha take the denoised shadows. */
DEVICE PixelShadow shadow_at(const Undeveloped *film, ChannelSource source, WindowPixel pixel)
{
    const FilmPlanes *planes = &film->planes;
    size_t place = place_in_planes(film, pixel);
    PixelShadow shadow = shadow_of_sums(
        planes->catcher ? planes->catcher + CATCHER_SUMS * place : NULL,
        planes->catcher_squares ? planes->catcher_squares + CATCHER_SQUARES * place : NULL);
    if (film->denoised_darkness &&
        (source == CHANNEL_FROM_IMAGE || source == CHANNEL_FROM_COVERAGE)) {
        const float *grey = denoised_at(film, film->denoised_darkness, pixel);
        shadow.ratio = (double)clampf(1.0f - average(vec3(grey[0], grey[1], grey[2])), 0.0f, 1.0f);
    }
    return shadow;
}

DEVICE double variance_of_mean(const Undeveloped *film, PixelShadow shadow, size_t place,
                               int component, double samples)
{
    double sum = film->planes.sums[3 * place + component] +
                 shadow_term(film->is_transparent, shadow, CHANNEL_FROM_RADIANCE, component);
    double squares = film->planes.squares[place].sums[component] +
                     shadow_term(film->is_transparent, shadow, CHANNEL_FROM_VARIANCE, component);
    double spread = squares - sum * sum / samples;
    return samples > 1 ? fmax(spread, 0.0) / (samples * (samples - 1)) : 0;
}

DEVICE bool outranks(MatteShare a, MatteShare b)
{
    return a.samples != b.samples ? a.samples > b.samples : a.id < b.id;
}

/* Rank 0 covers the most, and of equals the lower id comes first. Past the last, it is zeroed. */
DEVICE MatteShare matte_ranked(const Matte *matte, int rank)
{
    const MatteShare *shares = matte->shares;
    for (int i = 0; i < MATTE_SLOTS && shares[i].id != 0; i++) {
        int ahead = 0;
        for (int j = 0; j < MATTE_SLOTS && shares[j].id != 0; j++) {
            ahead += outranks(shares[j], shares[i]);
        }
        if (ahead == rank) {
            return shares[i];
        }
    }
    MatteShare none = {0, 0};
    return none;
}

DEVICE double matte_value(const Matte *matte, int component, double samples)
{
    MatteShare share = matte_ranked(matte, component / 2);
    return component % 2 == 0 ? (double)bits_float(share.id) : share.samples / samples;
}

DEVICE double value_of_sums(const Undeveloped *film, ChannelSource source, int component,
                            WindowPixel pixel)
{
    const FilmPlanes *planes = &film->planes;
    size_t place = place_in_planes(film, pixel);
    double samples = planes->tallies ? planes->tallies[place].samples : film->samples;
    PixelShadow shadow = shadow_at(film, source, pixel);
    double shaded = shadow_term(film->is_transparent, shadow, source, component);
    switch (source) {
    case CHANNEL_FROM_IMAGE:
    case CHANNEL_FROM_RADIANCE:
        return (planes->sums[3 * place + component] + shaded) / samples;
    case CHANNEL_FROM_COVERAGE:
        return planes->escapes ? fmax(1 - (planes->escapes[place] + shaded) / samples, 0.0) : 1;
    case CHANNEL_FROM_ALBEDO:
        return planes->guides[6 * place + component] / samples;
    case CHANNEL_FROM_NORMAL:
        return planes->guides[6 * place + 3 + component] / samples;
    case CHANNEL_FROM_DEPTH:
        return (double)planes->centers[place].depth;
    case CHANNEL_FROM_POSITION:
        return (double)planes->centers[place].position[component];
    case CHANNEL_FROM_UV:
        return (double)planes->centers[place].uv[component];
    case CHANNEL_FROM_FIRST_SURFACE:
        return (double)planes->first_surfaces[FIRST_SURFACE_VALUES * place + component];
    case CHANNEL_FROM_FLOW:
        return (double)planes->flows[FLOW_VALUES * place + component];
    case CHANNEL_FROM_EMISSION:
        return (planes->layers[3 * (LAYER_COUNT * place + LAYER_EMISSION) + component] + shaded) /
               samples;
    case CHANNEL_FROM_DIRECT:
        return planes->layers[3 * (LAYER_COUNT * place + LAYER_DIRECT) + component] / samples;
    case CHANNEL_FROM_INDIRECT:
        return planes->layers[3 * (LAYER_COUNT * place + LAYER_INDIRECT) + component] / samples;
    case CHANNEL_FROM_VARIANCE:
        return variance_of_mean(film, shadow, place, component, samples);
    case CHANNEL_FROM_SAMPLES:
        return samples;
    case CHANNEL_FROM_OBJECT_MATTE:
        return matte_value(&planes->mattes[MATTE_KINDS * place + MATTE_OBJECT], component, samples);
    case CHANNEL_FROM_MATERIAL_MATTE:
        return matte_value(&planes->mattes[MATTE_KINDS * place + MATTE_MATERIAL], component,
                           samples);
    case CHANNEL_FROM_BINS:
        return (double)planes->bins[3 * place * (film->bin_count + 1) + component] *
               film->bin_unit / samples;
    case CHANNEL_FROM_CATCHER:
        return planes->catcher[CATCHER_SUMS * place + component] / samples;
    case CHANNEL_FROM_CATCHER_SQUARES:
        return planes->catcher_squares[CATCHER_SQUARES * place + component] / samples;
    case CHANNEL_FROM_DARKNESS:
        return 1 - shadow.ratio;
    }
    return 0;
}

/* NaN becomes 0, and what is too large becomes the largest number. */
DEVICE float saturate_to(double value, double largest)
{
    if (fabs(value) <= largest) {
        return (float)value;
    }
    return value > 0 ? (float)largest : value < 0 ? (float)-largest : 0.0f;
}

DEVICE double developed_value(const Undeveloped *film, ChannelSource source, int component,
                              WindowPixel pixel)
{
    const float *denoised = source == CHANNEL_FROM_IMAGE      ? film->denoised
                            : source == CHANNEL_FROM_DARKNESS ? film->denoised_darkness
                                                              : NULL;
    return denoised ? (double)denoised_at(film, denoised, pixel)[component]
                    : value_of_sums(film, source, component, pixel);
}

/* For each of the work's pixels. */
DEVICE void develop_pixel(const Development *work, uint32_t i)
{
    Window window = work->film.window;
    uint32_t row = i / work->width;
    WindowPixel pixel = {row / work->height, i % work->width, row % work->height};
    if (work->width > window.width) {
        pixel.x = mirrored_coordinate(pixel.x, window.width);
        pixel.y = mirrored_coordinate(pixel.y, window.height);
    }
    for (uint32_t k = 0; k < work->component_count; k++) {
        double value =
            developed_value(&work->film, work->source, (int)(work->first_component + k), pixel);
        work->values[(size_t)i * work->stride + k] = saturate_to(value, (double)FLT_MAX);
    }
}
