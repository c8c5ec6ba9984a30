/* Adaptive sampling: chooses the pixels that take more samples.
 *
 * Noise is measured each time that the samples have doubled, by how far the mean of the new half
 * lies from that of the old. Each half is stratified by itself, so unlike the samples' variance
 * this includes the gain from stratification. One such difference is itself noisy, so a pixel's
 * neighbours count too, and a pixel that has stopped starts again if their noise rises. */
#pragma once

#include "kernels/wavefront/wave.h"

/* For each pixel of the batch, which has had the batch's samples. */
DEVICE void count_samples(const Wave *wave, uint32_t i)
{
    wave->film.tallies[batch_pixel(wave, i).film_index].samples += wave->batch.sample_count;
}

/* A catcher's shadow counts as if a transparent film lay on white. */
DEVICE float measured_channel(const FilmPlanes *film, size_t film_index, int channel)
{
    double sum = film->sums[3 * film_index + channel];
    if (film->catcher) {
        sum += shadowed_backdrop(film->catcher + CATCHER_SUMS * film_index, channel);
    }
    return (float)(sum / film->tallies[film_index].samples);
}

/* For each pixel of the batch. */
DEVICE void measure_noise(const Wave *wave, uint32_t i)
{
    size_t film_index = batch_pixel(wave, i).film_index;
    Tally *tally = wave->film.tallies + film_index;
    Vec3 mean = vec3(measured_channel(&wave->film, film_index, 0),
                     measured_channel(&wave->film, film_index, 1),
                     measured_channel(&wave->film, film_index, 2));
    if (tally->measured_samples > 0 && max_component(mean) > 0.0f) {
        /* Adding m samples to n moves their mean with a variance of m / (n (n + m)) of one's. */
        float weight = (float)tally->measured_samples * (float)tally->samples /
                       (float)(tally->samples - tally->measured_samples);
        Vec3 shift =
            scale(sub(mean, tally->measured_mean), 1.0f / maxf(max_component(mean), 1e-30f));
        float variance = weight * average(mul(shift, shift));
        tally->variance = tally->variance > 0.0f ? 0.5f * (tally->variance + variance) : variance;
    }
    tally->measured_samples = tally->samples;
    tally->measured_mean = mean;
    tally->is_background = wave->film.escapes && wave->film.escapes[film_index] == tally->samples;
}

/* The mean over a disk of pixels, as far as it lies in the tile. The region starts at a tile. */
DEVICE float variance_around(const Wave *wave, uint32_t film_index)
{
    const uint32_t radius = 3;
    Window region = wave->settings.region;
    uint32_t x = film_index % region.width;
    uint32_t y = film_index / region.width % region.height;
    const Tally *view = wave->film.tallies + (film_index - y * region.width - x);
    uint32_t left = x - min_word(x % TILE_SIDE, radius);
    uint32_t top = y - min_word(y % TILE_SIDE, radius);
    uint32_t right = min_word(min_word(x + radius, x | (TILE_SIDE - 1)), region.width - 1);
    uint32_t bottom = min_word(min_word(y + radius, y | (TILE_SIDE - 1)), region.height - 1);
    float sum = 0.0f;
    float count = 0.0f;
    for (uint32_t row = top; row <= bottom; row++) {
        for (uint32_t column = left; column <= right; column++) {
            if ((column - x) * (column - x) + (row - y) * (row - y) <= radius * (radius + 1)) {
                sum += view[(size_t)row * region.width + column].variance;
                count += 1.0f;
            }
        }
    }
    return sum / count;
}

/* A pixel that is still black may be lit by rare paths, so it needs more samples, unless it shows
 * only a transparent background. */
DEVICE bool has_min_samples(const Wave *wave, uint32_t film_index)
{
    enum { BLACK_FACTOR = 16 };
    const Tally *tally = wave->film.tallies + film_index;
    bool is_black = max_component(tally->measured_mean) == 0.0f;
    uint32_t factor = is_black && !tally->is_background ? BLACK_FACTOR : 1;
    return tally->measured_samples / factor >= wave->settings.min_samples;
}

/* This reads only the last measurement, so its answer holds until the next. */
DEVICE bool is_noisy(const Wave *wave, uint32_t film_index)
{
    const Tally *tally = wave->film.tallies + film_index;
    float allowed = square(wave->settings.noise) * (float)tally->measured_samples;
    return !has_min_samples(wave, film_index) || tally->variance > allowed ||
           variance_around(wave, film_index) > allowed;
}

/* For each pixel of the region, in each view. No sum depends on the order of the list. */
DEVICE void list_pixel(const Wave *wave, uint32_t film_index)
{
    if (!wave->film.tallies || is_noisy(wave, film_index)) {
        Pixel pixel = {pixel_number_at(&wave->settings, film_index), film_index};
        wave->pixels[claim_slot(&wave->counts->listed)] = pixel;
    }
}
