#include "src/render/pixel_list.h"

uint32_t list_pixels(Device *device, WaveSet *set)
{
    Wave wave = *set->waves;
    Window region = wave.settings.region;
    uint32_t count = region.width * region.height * max_word(wave.views.count, 1);
    if (wave.pixels) {
        wave.batch = (Batch){.pixel_count = count};
        device_zero(device, &wave.counts->listed, sizeof count);
        device_run_pass(device, PASS_LIST_PIXELS, &wave);
        device_copy(device, &count, &wave.counts->listed, sizeof count);
    }
    return count;
}

/* The samples are stratified in runs of a power of two. The first measurement has nothing to
 * compare with, so there are two that count before any pixel may stop. */
uint32_t next_measurement(const WaveSet *set, uint32_t samples)
{
    if (!set->waves->film.tallies || samples >= 1u << 31) {
        return UINT32_MAX;
    }
    uint32_t next = set->waves->settings.min_samples / 4;
    while (next <= samples) {
        next *= 2;
    }
    return next;
}

uint32_t finish_samples(Device *device, WaveSet *set, Batch work)
{
    Wave wave = *set->waves;
    wave.batch = work;
    if (wave.film.tallies) {
        device_run_pass(device, PASS_COUNT_SAMPLES, &wave);
    }
    if (work.first_sample + work.sample_count < next_measurement(set, work.first_sample)) {
        return work.pixel_count;
    }
    device_run_pass(device, PASS_MEASURE_NOISE, &wave);
    return list_pixels(device, set);
}
