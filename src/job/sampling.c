#include "src/job/sampling.h"

#include "src/base/clock.h"
#include "src/base/log.h"
#include "src/cli/signals.h"
#include "src/job/batch.h"

static bool add_batch(const Sampling *sampling, uint32_t batch, double *seconds, Error *error)
{
    FrameStats *stats = &sampling->frame->stats;
    uint32_t first = sampling->frame->first_sample + stats->samples;
    double started = clock_seconds();
    bool is_added = renderer_add_samples(sampling->renderer, first, first + batch, error);
    *seconds = clock_seconds() - started;
    stats->seconds.render += *seconds;
    stats->samples = renderer_samples(sampling->renderer);
    return is_added;
}

static uint32_t samples_wanted(const Sampling *sampling)
{
    const Frame *frame = sampling->frame;
    return renderer_has_converged(sampling->renderer) ? 0
                                                      : frame->sample_count - frame->stats.samples;
}

/* Until the frame has its samples, its noise is low enough, its time is up, or a signal comes. */
static bool add_batches(const Sampling *sampling, bool *is_finished, Error *error)
{
    Frame *frame = sampling->frame;
    FrameStats *stats = &frame->stats;
    double deadline = frame->started + sampling->request->time_limit;
    uint32_t batch = samples_wanted(sampling) > 0 ? FIRST_BATCH : 0;
    progress_skip(sampling->progress, stats->samples,
                  batch > 0 ? frame->sample_count : stats->samples);
    writer_start_clock(sampling->writer);
    while (batch > 0) {
        double seconds = 0;
        if (!add_batch(sampling, batch, &seconds, error)) {
            return false;
        }
        double now = clock_seconds();
        uint32_t to_come =
            samples_in_time(batch, seconds, samples_wanted(sampling), deadline - now);
        progress_update(sampling->progress, frame->number, stats->samples, stats->samples + to_come,
                        now);
        /* The pace is only an estimate, so a batch aims to use half of the time that is left. */
        to_come = samples_in_time(batch, seconds, to_come, (deadline - now) / 2);
        batch = next_batch(batch, seconds, to_come);
        if (batch > 0 && signals_are_pending()) {
            return true;
        }
        if (batch > 0 && !writer_poll(sampling->writer, frame, sampling->renderer, error)) {
            return false;
        }
    }
    if (samples_wanted(sampling) > 0) {
        log_info("frame %d reached the time limit at %u samples", frame->number, stats->samples);
    }
    frame->image.has_converged = renderer_has_converged(sampling->renderer);
    stats->rays = renderer_rays(sampling->renderer);
    stats->peak_device_bytes = device_peak_bytes(sampling->device);
    *is_finished = true;
    return true;
}

/* From here on a signal waits for a checkpoint, unless there could be nothing to save. */
bool sample_frame(const Sampling *sampling, Error *error)
{
    Frame *frame = sampling->frame;
    bool holds = sampling->request->checkpoint_seconds > 0 && frame->film.samples > 1;
    if (holds) {
        signals_hold();
    }
    bool is_finished = false;
    bool succeeded =
        add_batches(sampling, &is_finished, error) &&
        (is_finished ? writer_take_frame(sampling->writer, frame, sampling->renderer, error)
                     : writer_save_checkpoint(sampling->writer, frame, sampling->renderer, error));
    if (holds) {
        signals_release(succeeded ? NULL : error);
    }
    return succeeded;
}
