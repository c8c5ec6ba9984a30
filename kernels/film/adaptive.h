/* Chooses the pixels that take samples.
 *
 * Noise is measured each time that the samples have doubled, by how far the mean of the new half
 * lies from that of the old. Each half is stratified by itself, so unlike the samples' variance
 * this sees what stratifying has gained. One such difference says little, so a pixel is judged by
 * those around it as well, and one that has stopped goes on if they later find what it missed. */
#pragma once

#include "kernels/wavefront/wave.h"

/* For each pixel of the batch, which has had the batch's samples. */
DEVICE void count_samples(const Wave *wave, uint32_t i)
{
    wave->film.tallies[batch_pixel(wave, i).place].samples += wave->batch.sample_count;
}

/* For each pixel of the batch. */
DEVICE void measure_noise(const Wave *wave, uint32_t i)
{
    size_t place = batch_pixel(wave, i).place;
    Tally *tally = wave->film.tallies + place;
    const double *sums = wave->film.sums + 3 * place;
    Vec3 mean = vec3((float)(sums[0] / tally->samples), (float)(sums[1] / tally->samples),
                     (float)(sums[2] / tally->samples));
    if (tally->judged_samples > 0 && max_component(mean) > 0.0f) {
        /* Adding m samples to n moves their mean with a variance of m / (n (n + m)) of one's. */
        float weight = (float)tally->judged_samples * (float)tally->samples /
                       (float)(tally->samples - tally->judged_samples);
        Vec3 shift = scale(sub(mean, tally->judged_mean), 1.0f / maxf(max_component(mean), 1e-30f));
        float variance = weight * average(mul(shift, shift));
        tally->variance = tally->variance > 0.0f ? 0.5f * (tally->variance + variance) : variance;
    }
    tally->judged_samples = tally->samples;
    tally->judged_mean = mean;
    tally->is_clear = wave->film.escapes && wave->film.escapes[place] == tally->samples;
}

/* The mean over a disk of pixels, as far as it lies in the tile. The region starts at a tile. */
DEVICE float variance_around(const Wave *wave, uint32_t place)
{
    const uint32_t radius = 3;
    Window region = wave->settings.region;
    uint32_t x = place % region.width;
    uint32_t y = place / region.width;
    uint32_t left = x - min_word(x % TILE_SIDE, radius);
    uint32_t top = y - min_word(y % TILE_SIDE, radius);
    uint32_t right = min_word(min_word(x + radius, x | (TILE_SIDE - 1)), region.width - 1);
    uint32_t bottom = min_word(min_word(y + radius, y | (TILE_SIDE - 1)), region.height - 1);
    float sum = 0.0f;
    float count = 0.0f;
    for (uint32_t row = top; row <= bottom; row++) {
        for (uint32_t column = left; column <= right; column++) {
            if ((column - x) * (column - x) + (row - y) * (row - y) <= radius * (radius + 1)) {
                sum += wave->film.tallies[(size_t)row * region.width + column].variance;
                count += 1.0f;
            }
        }
    }
    return sum / count;
}

/* A pixel that is still black may be one that light seldom finds, unless it shows nothing. */
DEVICE bool has_seen_enough(const Wave *wave, uint32_t place)
{
    enum { PATIENCE = 16 };
    const Tally *tally = wave->film.tallies + place;
    bool is_black = max_component(tally->judged_mean) == 0.0f;
    uint32_t patience = is_black && !tally->is_clear ? PATIENCE : 1;
    return tally->judged_samples / patience >= wave->settings.fewest_samples;
}

/* It reads only what the last measurement left, so it gives one answer until the next. */
DEVICE bool is_noisy(const Wave *wave, uint32_t place)
{
    const Tally *tally = wave->film.tallies + place;
    float allowed = square(wave->settings.noise) * (float)tally->judged_samples;
    return !has_seen_enough(wave, place) || tally->variance > allowed ||
           variance_around(wave, place) > allowed;
}

/* For each pixel of the region. No sum depends on the order of the list. */
DEVICE void list_pixel(const Wave *wave, uint32_t place)
{
    if (!wave->film.tallies || is_noisy(wave, place)) {
        Pixel pixel = {pixel_at_place(&wave->settings, place), place};
        wave->pixels[claim_slot(&wave->counts->listed)] = pixel;
    }
}
