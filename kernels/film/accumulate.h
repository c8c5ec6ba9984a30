/* Adds a finished batch to the film. Samples are added in their own order, and into doubles, so the
 * sums do not depend on how the work was cut up and do not drift. */
#pragma once

#include "kernels/wavefront/wave.h"

/* Light past the range of floats saturates, and no NaN gets into a sum. */
DEVICE Vec3 finite_light(Vec3 light)
{
    return min3(max3(light, broadcast(0.0f)), broadcast(3e38f));
}

DEVICE Vec3 sum_accumulators(const Vec4 *accumulators, uint32_t count)
{
    Vec3 sum = broadcast(0.0f);
    for (uint32_t accumulator = 0; accumulator < count; accumulator++) {
        sum = add(sum, finite_light(xyz(accumulators[accumulator])));
    }
    return finite_light(sum);
}

DEVICE void add_to_sums(double *sums, Vec3 value)
{
    sums[0] += (double)value.x;
    sums[1] += (double)value.y;
    sums[2] += (double)value.z;
}

/* For each path of the batch. */
DEVICE void clamp_sample(const Wave *wave, uint32_t number)
{
    const PathSettings *settings = &wave->settings;
    Vec4 *accumulators = wave->radiance + (size_t)number * settings->accumulators;
    float brightness = max_component(sum_accumulators(accumulators, settings->accumulators));
    for (uint32_t accumulator = 0;
         brightness > settings->clamp && accumulator < settings->accumulators; accumulator++) {
        Vec3 light =
            scale(finite_light(xyz(accumulators[accumulator])), settings->clamp / brightness);
        accumulators[accumulator] = vec4(light, accumulators[accumulator].w);
    }
}

/* For each pixel of the batch. */
DEVICE void accumulate_pixel(const Wave *wave, uint32_t i)
{
    uint32_t count = wave->batch.sample_count * wave->settings.accumulators;
    const Vec4 *accumulators = wave->radiance + (size_t)i * count;
    double *film = wave->film.sums + 3 * (size_t)batch_pixel(wave, i).place;
    double sums[3] = {film[0], film[1], film[2]};
    for (uint32_t accumulator = 0; accumulator < count; accumulator++) {
        add_to_sums(sums, scale(finite_light(xyz(read_vec4(accumulators + accumulator))),
                                wave->settings.weight));
    }
    for (int channel = 0; channel < 3; channel++) {
        film[channel] = sums[channel];
    }
}

DEVICE void add_square(Squares *squares, Vec3 light, bool ends_sample)
{
    Vec3 whole = add(squares->partial, light);
    squares->partial = ends_sample ? broadcast(0.0f) : whole;
    for (uint32_t channel = 0; ends_sample && channel < 3; channel++) {
        double value = (double)component(whole, channel);
        squares->sums[channel] += value * value;
    }
}

DEVICE void add_extras(const Wave *wave, size_t place, const Vec4 *accumulators)
{
    const FilmPlanes *film = &wave->film;
    const PathSettings *settings = &wave->settings;
    /* Parts of a sample share their camera ray. */
    if (film->escapes && settings->ends_sample) {
        film->escapes[place] += (double)accumulators->w;
    }
    for (uint32_t layer = 0; film->layers && layer < LAYER_COUNT; layer++) {
        Vec3 light = sum_accumulators(accumulators + layer * settings->max_shadow_rays,
                                      settings->max_shadow_rays);
        add_to_sums(film->layers + 3 * (LAYER_COUNT * place + layer),
                    scale(light, settings->weight));
    }
    if (film->squares) {
        add_square(film->squares + place,
                   scale(sum_accumulators(accumulators, settings->accumulators), settings->weight),
                   settings->ends_sample);
    }
}

/* For each pixel of the batch: the other planes that come from its paths' light. */
DEVICE void accumulate_extras(const Wave *wave, uint32_t i)
{
    uint32_t place = batch_pixel(wave, i).place;
    for (uint32_t sample = 0; sample < wave->batch.sample_count; sample++) {
        size_t number = (size_t)i * wave->batch.sample_count + sample;
        add_extras(wave, place, wave->radiance + number * wave->settings.accumulators);
    }
}
