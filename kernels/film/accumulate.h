/* Adds a finished batch to the film. Samples are added in their own order, and into doubles, so the
 * sums do not depend on how the work was cut up and do not drift. */
#pragma once

#include "kernels/wavefront/wave.h"

/* Radiance past the range of floats saturates, and no NaN gets into a sum. */
DEVICE Vec3 finite_radiance(Vec3 radiance)
{
    return min3(max3(radiance, broadcast(0.0f)), broadcast(3e38f));
}

DEVICE Vec3 sum_accumulators(const Accumulator *accumulators, uint32_t count)
{
    Vec3 sum = broadcast(0.0f);
    for (uint32_t i = 0; i < count; i++) {
        sum = add(sum, finite_radiance(stream_load(accumulators + i).sum));
    }
    return finite_radiance(sum);
}

DEVICE void add_to_sums(double *sums, Vec3 value)
{
    sums[0] += (double)value.x;
    sums[1] += (double)value.y;
    sums[2] += (double)value.z;
}

/* For each path of the batch: scales its radiance down to the film's clamp. */
DEVICE void clamp_sample(const Wave *wave, uint32_t number)
{
    const PathSettings *settings = &wave->settings;
    Accumulator *accumulators = wave->accumulators + (size_t)number * settings->accumulators;
    float brightness = max_component(sum_accumulators(accumulators, settings->accumulators));
    for (uint32_t i = 0; brightness > settings->clamp && i < settings->accumulators; i++) {
        Accumulator clamped = stream_load(accumulators + i);
        clamped.sum = scale(finite_radiance(clamped.sum), settings->clamp / brightness);
        stream_store(accumulators + i, clamped);
    }
}

/* For each pixel of the batch. */
DEVICE void accumulate_pixel(const Wave *wave, uint32_t i)
{
    uint32_t count = wave->batch.sample_count * wave->settings.accumulators;
    const Accumulator *accumulators = wave->accumulators + (size_t)i * count;
    double *film = wave->film.sums + 3 * (size_t)batch_pixel(wave, i).film_index;
    double sums[3] = {film[0], film[1], film[2]};
    for (uint32_t accumulator = 0; accumulator < count; accumulator++) {
        add_to_sums(sums, scale(finite_radiance(read_aligned(accumulators + accumulator).sum),
                                wave->settings.weight));
    }
    for (int channel = 0; channel < 3; channel++) {
        film[channel] = sums[channel];
    }
}

DEVICE void add_square(Squares *squares, Vec3 radiance, bool ends_sample)
{
    Vec3 whole = add(squares->partial, radiance);
    squares->partial = ends_sample ? broadcast(0.0f) : whole;
    for (uint32_t channel = 0; ends_sample && channel < 3; channel++) {
        double value = (double)component(whole, channel);
        squares->sums[channel] += value * value;
    }
}

DEVICE void add_radiance_aovs(const Wave *wave, size_t film_index, const Accumulator *accumulators)
{
    const FilmPlanes *film = &wave->film;
    const PathSettings *settings = &wave->settings;
    /* The photon integrator may take a sample in parts, which share one camera ray. */
    if (film->escapes && settings->ends_sample) {
        film->escapes[film_index] += (double)accumulators[settings->accumulators - 1].escaped;
    }
    for (uint32_t layer = 0; film->layers && layer < LAYER_COUNT; layer++) {
        Vec3 radiance = sum_accumulators(accumulators + layer * settings->max_shadow_rays,
                                         settings->max_shadow_rays);
        add_to_sums(film->layers + 3 * (LAYER_COUNT * film_index + layer),
                    scale(radiance, settings->weight));
    }
    if (film->squares) {
        add_square(film->squares + film_index,
                   scale(sum_accumulators(accumulators, settings->accumulators), settings->weight),
                   settings->ends_sample);
    }
}

/* For each pixel of the batch: the AOVs that come from its paths' radiance. */
DEVICE void accumulate_radiance_aovs(const Wave *wave, uint32_t i)
{
    uint32_t film_index = batch_pixel(wave, i).film_index;
    for (uint32_t sample = 0; sample < wave->batch.sample_count; sample++) {
        size_t number = (size_t)i * wave->batch.sample_count + sample;
        add_radiance_aovs(wave, film_index,
                          wave->accumulators + number * wave->settings.accumulators);
    }
}

/* For each pixel of the batch: the planes that come from AOV paths. */
DEVICE void accumulate_surface_aovs(const Wave *wave, uint32_t i)
{
    const FilmPlanes *film = &wave->film;
    size_t film_index = batch_pixel(wave, i).film_index;
    const Accumulator *record =
        wave->accumulators + (size_t)i * wave->batch.sample_count * AOV_ACCUMULATORS;
    for (uint32_t sample = 0; sample < wave->batch.sample_count; sample++) {
        if (film->guides) {
            add_to_sums(film->guides + 6 * film_index, record[AOV_ALBEDO_AND_OBJECT].sum);
            add_to_sums(film->guides + 6 * film_index + 3, record[AOV_NORMAL_AND_MATERIAL].sum);
        }
        if (film->mattes) {
            Matte *mattes = film->mattes + MATTE_KINDS * film_index;
            matte_add(mattes + MATTE_OBJECT, record[AOV_ALBEDO_AND_OBJECT].matte_id, 1);
            matte_add(mattes + MATTE_MATERIAL, record[AOV_NORMAL_AND_MATERIAL].matte_id, 1);
        }
        record += AOV_ACCUMULATORS;
    }
}

/* For each path of the batch, before any has started. */
DEVICE void clear_catcher_sample(const Wave *wave, uint32_t number)
{
    CatcherSample nothing = {broadcast(0.0f), 0.0f, 0.0f};
    wave->caught.samples[number] = nothing;
    if (number == 0) {
        wave->counts->caught = 0;
    }
}

DEVICE void add_catcher_sample(const Wave *wave, size_t film_index, CatcherSample sample)
{
    const float terms[CATCHER_SUMS] = {sample.backdrop.x, sample.backdrop.y, sample.backdrop.z,
                                       sample.received, sample.bare};
    double weight = (double)wave->settings.weight;
    for (int i = 0; i < CATCHER_SUMS; i++) {
        wave->film.catcher[CATCHER_SUMS * film_index + i] += weight * (double)terms[i];
    }
    if (wave->film.catcher_squares) {
        double *squares = wave->film.catcher_squares + CATCHER_SQUARES * film_index;
        for (int i = 0; i < CATCHER_SUMS; i++) {
            squares[i] += weight * (double)terms[i] * (double)terms[i];
        }
        squares[CATCHER_PRODUCT] += weight * (double)sample.received * (double)sample.bare;
    }
}

/* For each pixel of the batch: the light on its shadow catchers. */
DEVICE void accumulate_catcher(const Wave *wave, uint32_t i)
{
    const CatcherSample *samples = wave->caught.samples + (size_t)i * wave->batch.sample_count;
    for (uint32_t sample = 0; sample < wave->batch.sample_count; sample++) {
        add_catcher_sample(wave, batch_pixel(wave, i).film_index, samples[sample]);
    }
}
