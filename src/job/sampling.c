#include "src/job/sampling.h"

#include "src/base/clock.h"
#include "src/base/log.h"
#include "src/job/batch.h"

static bool add_batch(const Sampling *sampling, uint32_t batch, double *seconds, Error *error)
{
    FrameStats *stats = &sampling->frame->stats;
    uint32_t first = sampling->frame->first_sample + stats->samples;
    double started = clock_seconds();
    bool is_added =
        renderer_add_samples(sampling->workspace->renderer, first, first + batch, error);
    *seconds = clock_seconds() - started;
    stats->seconds.render += *seconds;
    stats->samples = renderer_samples(sampling->workspace->renderer);
    return is_added;
}

static uint32_t samples_wanted(const Sampling *sampling)
{
    const Frame *frame = sampling->frame;
    return renderer_has_converged(sampling->workspace->renderer)
               ? 0
               : frame->sample_count - frame->stats.samples;
}

/* Until the frame has its samples, its noise is low enough, its time is up, or it is cancelled. */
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
        if (batch > 0 && is_cancelled(sampling->request->callbacks)) {
            return true;
        }
        if (batch > 0 &&
            !writer_poll(sampling->writer, frame, sampling->workspace->renderer, error)) {
            return false;
        }
    }
    if (samples_wanted(sampling) > 0) {
        log_info("frame %d reached the time limit at %u samples", frame->number, stats->samples);
    }
    frame->image.has_converged = renderer_has_converged(sampling->workspace->renderer);
    stats->rays = renderer_rays(sampling->workspace->renderer);
    stats->peak_device_bytes = device_peak_bytes(sampling->workspace->device);
    *is_finished = true;
    return true;
}

bool needs_denoiser(const Frame *frame, const Request *request)
{
    return frame->film.denoise && request->shard.count == 0;
}

static bool hand_over(const Sampling *sampling, Error *error)
{
    Frame *frame = sampling->frame;
    Workspace *workspace = sampling->workspace;
    if (sampling->result) {
        return result_take_frame(sampling->result, frame, workspace, error);
    }
    Denoiser *denoiser = needs_denoiser(frame, sampling->request) ? workspace->denoiser : NULL;
    return writer_take_frame(sampling->writer, frame, workspace->renderer, denoiser, error);
}

bool sample_frame(const Sampling *sampling, Error *error)
{
    Frame *frame = sampling->frame;
    Callbacks *callbacks = sampling->request->callbacks;
    bool could_save = sampling->request->checkpoint_seconds > 0 && frame->film.samples > 1;
    if (could_save) {
        hold_unsaved_work(callbacks);
    }
    bool is_finished = false;
    bool succeeded = add_batches(sampling, &is_finished, error) &&
                     (is_finished ? hand_over(sampling, error)
                                  : writer_save_checkpoint(sampling->writer, frame,
                                                           sampling->workspace->renderer, error));
    if (could_save) {
        release_unsaved_work(callbacks, succeeded ? NULL : error);
    }
    return succeeded;
}
