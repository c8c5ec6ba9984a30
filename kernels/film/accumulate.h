/* Adds a finished batch to the film. Samples are added in their own order, and into doubles, so the
 * sums do not depend on how the work was cut up and do not drift. */
#pragma once

#include "kernels/wavefront/wave.h"

/* Light past the range of floats saturates, and no NaN gets into a sum. */
DEVICE Vec3 finite_light(Vec3 light)
{
    return min3(max3(light, splat(0.0f)), splat(3e38f));
}

DEVICE Vec3 light_in_lanes(const Vec4 *lanes, uint32_t count)
{
    Vec3 sum = splat(0.0f);
    for (uint32_t lane = 0; lane < count; lane++) {
        sum = add(sum, finite_light(xyz(lanes[lane])));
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
    Vec4 *lanes = wave->radiance + (size_t)number * settings->lanes;
    float brightness = greatest(light_in_lanes(lanes, settings->lanes));
    for (uint32_t lane = 0; brightness > settings->clamp && lane < settings->lanes; lane++) {
        Vec3 light = scale(finite_light(xyz(lanes[lane])), settings->clamp / brightness);
        lanes[lane] = vec4(light, lanes[lane].w);
    }
}

/* For each pixel of the batch. */
DEVICE void accumulate_pixel(const Wave *wave, uint32_t i)
{
    uint32_t count = wave->batch.sample_count * wave->settings.lanes;
    const Vec4 *lanes = wave->radiance + (size_t)i * count;
    double *film = wave->film.sums + 3 * (size_t)batch_pixel(wave, i).place;
    double sums[3] = {film[0], film[1], film[2]};
    for (uint32_t lane = 0; lane < count; lane++) {
        add_to_sums(sums, scale(finite_light(xyz(read_vec4(lanes + lane))), wave->settings.weight));
    }
    for (int channel = 0; channel < 3; channel++) {
        film[channel] = sums[channel];
    }
}

DEVICE void add_square(Squares *squares, Vec3 light, bool ends_sample)
{
    Vec3 whole = add(squares->partial, light);
    squares->partial = ends_sample ? splat(0.0f) : whole;
    for (uint32_t channel = 0; ends_sample && channel < 3; channel++) {
        double value = (double)component(whole, channel);
        squares->sums[channel] += value * value;
    }
}

DEVICE void add_extras(const Wave *wave, size_t place, const Vec4 *lanes)
{
    const FilmPlanes *film = &wave->film;
    const PathSettings *settings = &wave->settings;
    /* Parts of a sample share their camera ray. */
    if (film->escapes && settings->ends_sample) {
        film->escapes[place] += (double)lanes->w;
    }
    for (uint32_t layer = 0; film->layers && layer < LAYER_COUNT; layer++) {
        Vec3 light = light_in_lanes(lanes + layer * settings->shadow_lanes, settings->shadow_lanes);
        add_to_sums(film->layers + 3 * (LAYER_COUNT * place + layer),
                    scale(light, settings->weight));
    }
    if (film->squares) {
        add_square(film->squares + place,
                   scale(light_in_lanes(lanes, settings->lanes), settings->weight),
                   settings->ends_sample);
    }
}

/* For each pixel of the batch: the other planes that come from its paths' light. */
DEVICE void accumulate_extras(const Wave *wave, uint32_t i)
{
    uint32_t place = batch_pixel(wave, i).place;
    for (uint32_t sample = 0; sample < wave->batch.sample_count; sample++) {
        size_t number = (size_t)i * wave->batch.sample_count + sample;
        add_extras(wave, place, wave->radiance + number * wave->settings.lanes);
    }
}
