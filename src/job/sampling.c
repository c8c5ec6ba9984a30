#include "src/job/sampling.h"

#include "src/base/clock.h"
#include "src/base/log.h"
#include "src/job/batch.h"

/* A batch that is expected to take longer than this can be cancelled part way. */
static const double LONG_BATCH_SECONDS = 0.5;

typedef struct {
    uint32_t samples;
    double seconds; /* as expected before it is taken, and as measured afterwards; 0 if not known */
    bool is_abandoned;
} SampleBatch;

static bool could_save(const Sampling *sampling)
{
    return sampling->request->checkpoint_seconds > 0 && sampling->frame->film.samples > 1;
}

static bool should_stop(void *callbacks)
{
    return is_cancelled(callbacks);
}

static bool add_samples(const Sampling *sampling, SampleBatch *batch, bool may_abandon,
                        Error *error)
{
    FrameStats *stats = &sampling->frame->stats;
    Workspace *workspace = sampling->workspace;
    uint32_t first = sampling->frame->first_sample + stats->samples;
    double started = clock_seconds();
    if (may_abandon) {
        device_begin_watch(workspace->device, should_stop, sampling->request->callbacks);
    }
    bool is_added = renderer_add_samples(workspace->renderer, first, first + batch->samples, error);
    batch->is_abandoned = device_end_watch(workspace->device);
    batch->seconds = clock_seconds() - started;
    stats->seconds.render += batch->seconds;
    if (!batch->is_abandoned) {
        stats->samples = renderer_samples(workspace->renderer);
    }
    return is_added || batch->is_abandoned;
}

/* An abandoned batch leaves some pixels with more samples than others. So if the film has samples
 * that a checkpoint would save, it is copied before a long batch, and put back if that is
 * abandoned. */
static bool add_batch(const Sampling *sampling, SampleBatch *batch, Error *error)
{
    const Frame *frame = sampling->frame;
    bool is_at_stake = could_save(sampling) && frame->stats.samples > frame->samples_to_beat;
    bool is_long = batch->seconds == 0 || batch->seconds > LONG_BATCH_SECONDS;
    if (!is_long || !is_at_stake) {
        return add_samples(sampling, batch, is_long, error);
    }
    Renderer *renderer = sampling->workspace->renderer;
    Film before = film_create(&frame->film);
    bool is_good = renderer_read_film(renderer, &before, error) &&
                   add_samples(sampling, batch, true, error) &&
                   (!batch->is_abandoned || renderer_restore_film(renderer, &before, error));
    film_free(&before);
    return is_good;
}

static uint32_t samples_wanted(const Sampling *sampling)
{
    const Frame *frame = sampling->frame;
    return renderer_has_converged(sampling->workspace->renderer)
               ? 0
               : frame->sample_count - frame->stats.samples;
}

/* The views that remain share the time that the frame has left. */
static double find_deadline(const Sampling *sampling)
{
    ViewRange views = sampling->frame->views;
    double seconds_left = sampling->request->time_limit - frame_seconds(sampling->frame);
    return clock_seconds() + seconds_left * views.count / (views.total - views.first);
}

/* A sample's cost is not known yet, so a time limit must begin with just one. */
static SampleBatch plan_first_batch(const Sampling *sampling)
{
    uint32_t wanted = samples_wanted(sampling);
    if (isfinite(sampling->request->time_limit)) {
        return (SampleBatch){.samples = min_word(wanted, 1)};
    }
    uint32_t filling = device_tuning(sampling->workspace->device).filling_paths;
    uint64_t paths = renderer_paths_per_sample(sampling->workspace->renderer);
    return (SampleBatch){.samples = first_batch(paths, filling, wanted)};
}

/* Also reports the progress. */
static SampleBatch plan_next_batch(const Sampling *sampling, SampleBatch last, double deadline)
{
    const Frame *frame = sampling->frame;
    uint32_t done = frame->stats.samples;
    double now = clock_seconds();
    double seconds_left = deadline - now;
    uint32_t to_come =
        samples_in_time(last.samples, last.seconds, samples_wanted(sampling), seconds_left);
    progress_update(sampling->progress, frame->number, done, done + to_come, now);
    /* The pace is only an estimate, so a batch aims to use half of the time that is left. */
    to_come = samples_in_time(last.samples, last.seconds, to_come, seconds_left / 2);
    uint32_t samples = next_batch(last.samples, last.seconds, to_come);
    return (SampleBatch){.samples = samples, .seconds = last.seconds * samples / last.samples};
}

/* Each range of views has its own count, and a frame may have thousands of ranges. */
static void log_time_limit(const Frame *frame)
{
    ViewRange views = frame->views;
    if (views.count == views.total) {
        log_info("frame %d reached the time limit at %u samples", frame->number,
                 frame->stats.samples);
        return;
    }
    log_verbose("views %u to %u of frame %d reached the time limit at %u samples", views.first,
                views.first + views.count - 1, frame->number, frame->stats.samples);
    if (ends_frame(views)) {
        log_info("frame %d reached the time limit; its views may differ in their samples",
                 frame->number);
    }
}

/* Until the frame has its samples, its noise is low enough, its time is up, or it is cancelled. */
static bool add_batches(const Sampling *sampling, bool *is_finished, Error *error)
{
    Frame *frame = sampling->frame;
    FrameStats *stats = &frame->stats;
    double deadline = find_deadline(sampling);
    SampleBatch batch = plan_first_batch(sampling);
    progress_skip(sampling->progress, stats->samples,
                  batch.samples > 0 ? frame->sample_count : stats->samples);
    writer_start_clock(sampling->writer);
    while (batch.samples > 0) {
        if (!add_batch(sampling, &batch, error)) {
            return false;
        }
        if (batch.is_abandoned) {
            return true;
        }
        batch = plan_next_batch(sampling, batch, deadline);
        if (batch.samples > 0 && is_cancelled(sampling->request->callbacks)) {
            return true;
        }
        if (batch.samples > 0 &&
            !writer_poll(sampling->writer, frame, sampling->workspace->renderer, error)) {
            return false;
        }
    }
    if (samples_wanted(sampling) > 0) {
        log_time_limit(frame);
    }
    frame->image.has_converged = renderer_has_converged(sampling->workspace->renderer);
    stats->rays = renderer_rays(sampling->workspace->renderer);
    stats->tracing = renderer_trace_stats(sampling->workspace->renderer);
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
    *sampling->seconds_spent = frame_seconds(frame);
    if (sampling->result) {
        return result_take_frame(sampling->result, frame, sampling->request, workspace, error);
    }
    Denoiser *denoiser = needs_denoiser(frame, sampling->request) ? workspace->denoiser : NULL;
    return writer_take_frame(sampling->writer, frame, workspace->renderer, denoiser, error);
}

bool sample_frame(const Sampling *sampling, Error *error)
{
    Frame *frame = sampling->frame;
    Callbacks *callbacks = sampling->request->callbacks;
    double asked = clock_seconds();
    if (!ticket_take_turn(sampling->request->ticket, error)) {
        return false;
    }
    /* A frame's clock stands still while it waits for other jobs. */
    frame->started += clock_seconds() - asked;
    bool holds_work = could_save(sampling);
    if (holds_work) {
        hold_unsaved_work(callbacks);
    }
    bool is_finished = false;
    bool succeeded = add_batches(sampling, &is_finished, error);
    ticket_end_turn(sampling->request->ticket);
    succeeded =
        succeeded && (is_finished ? hand_over(sampling, error)
                                  : writer_save_checkpoint(sampling->writer, frame,
                                                           sampling->workspace->renderer, error));
    if (holds_work) {
        release_unsaved_work(callbacks, succeeded ? NULL : error);
    }
    return succeeded;
}
