#include "src/render/wavefront.h"

#include <omp.h>

/* One thread adds up a pixel's samples, and must not be at it for long. */
enum { MAX_BATCH_SAMPLES = 1 << 16 };

void trace_batch(Device *device, Wave *wave, Pass start, Stage *shade)
{
    bool starts_at_once = wave->batch.pixel_count * wave->batch.sample_count <= wave->capacity;
    device_zero(device, &wave->counts->started, sizeof(uint32_t));
    for (uint32_t round = 0;; round++) {
        device_run_pass(device, PASS_PLAN, wave);
        if (device_has_seen_zero(device, &wave->counts->paths, round)) {
            return;
        }
        if (round == 0 || !starts_at_once) {
            device_run_pass(device, start, wave);
        }
        device_run_pass(device, PASS_INTERSECT, wave);
        shade(device, wave);
        PathQueue spent = wave->paths;
        wave->paths = wave->survivors;
        wave->survivors = spent;
    }
}

/* No two waves have the same pixel at once, so they need no locks. */
static void share_pixels(Device *device, WaveSet *set, Batch work, Rounds rounds)
{
    uint32_t most_pixels = set->batch_paths / work.sample_count;
    uint32_t batches = (work.pixel_count + most_pixels - 1) / most_pixels;
    /* So that no wave is left to take the last batch alone. */
    uint32_t waves = batches > 1 ? (uint32_t)set->count : 1;
    batches = min_word((batches + waves - 1) / waves * waves, work.pixel_count);
#pragma omp parallel for schedule(dynamic) num_threads(waves)
    for (uint32_t i = 0; i < batches; i++) {
        uint32_t first = (uint32_t)((uint64_t)work.pixel_count * i / batches);
        uint32_t end = (uint32_t)((uint64_t)work.pixel_count * (i + 1) / batches);
        Wave wave = set->waves[omp_get_thread_num()];
        wave.settings.accumulators = rounds.accumulators;
        wave.batch =
            (Batch){work.first_pixel + first, end - first, work.first_sample, work.sample_count};
        trace_batch(device, &wave, rounds.start, rounds.shade);
        if (rounds.finish) {
            rounds.finish(device, &wave);
        }
    }
    device_wait(device);
}

void trace_pixels(Device *device, WaveSet *set, Batch work, Rounds rounds)
{
    uint32_t most_samples = min_word(set->batch_paths, MAX_BATCH_SAMPLES);
    while (work.sample_count > 0) {
        Batch part = work;
        part.sample_count = min_word(work.sample_count, most_samples);
        share_pixels(device, set, part, rounds);
        work.first_sample += part.sample_count;
        work.sample_count -= part.sample_count;
    }
}

static void accumulate(Device *device, const Wave *wave)
{
    if (wave->settings.clamp > 0.0f) {
        device_run_pass(device, PASS_CLAMP, wave);
    }
    device_run_pass(device, PASS_ACCUMULATE, wave);
    if (has_extras(&wave->film)) {
        device_run_pass(device, PASS_ACCUMULATE_EXTRAS, wave);
    }
}

void add_camera_samples(Device *device, WaveSet *set, Batch work, Stage *shade)
{
    trace_pixels(device, set, work,
                 (Rounds){PASS_GENERATE, shade, accumulate, set->waves->settings.accumulators});
}
