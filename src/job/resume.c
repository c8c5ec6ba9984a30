#include "src/job/resume.h"

#include <math.h>
#include <unistd.h>

#include "src/base/log.h"
#include "src/base/version.h"
#include "src/job/frame_files.h"

static bool is_finished_image(const char *path, Frame *frame, uint32_t view, bool takes_fewer)
{
    ImageStamp stamp;
    FingerprintText difference;
    Fingerprint expected = frame_fingerprint(frame, view);
    if (!image_read_stamp(path, &stamp) ||
        !fingerprint_matches(&stamp.fingerprint, &expected, &difference)) {
        return false;
    }
    bool may_stop_early = stamp.has_converged || takes_fewer;
    return stamp.samples == frame->sample_count ||
           (may_stop_early && stamp.samples < frame->sample_count);
}

/* The samples in the frame's checkpoint; 0 unless it is valid and has this render's fingerprint. */
static uint32_t samples_saved(Frame *frame, FingerprintText *why_none)
{
    Checkpoint checkpoint;
    Error error;
    Fingerprint expected = frame_fingerprint(frame, frame->views.first);
    *why_none = (FingerprintText){""};
    bool is_ours = checkpoint_open(&checkpoint, frame->checkpoint, &error) &&
                   fingerprint_matches(&checkpoint.fingerprint, &expected, why_none);
    uint32_t samples = is_ours ? checkpoint.samples : 0;
    checkpoint_close(&checkpoint);
    return samples;
}

static bool are_finished(PathList paths, Frame *frame, uint32_t view, bool takes_fewer)
{
    for (size_t i = 0; i < paths.count; i++) {
        if (!is_finished_image(paths.items[i], frame, view, takes_fewer)) {
            return false;
        }
    }
    return true;
}

static bool passes_over_images(const Frame *frame, const Request *request)
{
    return request->resumes && (request_is_series(request) || frame->has_views);
}

bool resume_skips_archives(Frame *frame, const Request *request)
{
    PathList archives = {frame->archives.items, frame->archives.count};
    return passes_over_images(frame, request) &&
           are_finished(archives, frame, 0, isfinite(request->time_limit));
}

bool resume_skips_frame(Frame *frame, const Request *request)
{
    if (!passes_over_images(frame, request) || frame->writes_archives) {
        return false;
    }
    FingerprintText unused;
    uint32_t saved = samples_saved(frame, &unused);
    bool takes_fewer = isfinite(request->time_limit) && saved == 0;
    for (uint32_t i = frame->views.first; i < frame->views.first + frame->views.count; i++) {
        if (!are_finished(frame_view_outputs(frame, i), frame, i, takes_fewer)) {
            return false;
        }
    }
    if (saved > 0 && saved <= frame->sample_count && !request->keeps_checkpoint) {
        unlink(frame->checkpoint);
    }
    if (frame->views.count < frame->views.total) {
        log_verbose("views %u to %u of frame %d are finished already", frame->views.first,
                    frame->views.first + frame->views.count - 1, frame->number);
    } else {
        log_verbose("frame %d is finished already", frame->number);
    }
    return true;
}

/* Someone who has only forgotten --resume can stop and add it, and lose nothing. */
static void warn_of_checkpoint(Frame *frame)
{
    FingerprintText difference;
    frame->samples_to_beat = samples_saved(frame, &difference);
    if (frame->samples_to_beat > 0) {
        log_warning("starting afresh, though --resume would go on from the %u samples in '%s'",
                    frame->samples_to_beat, frame->checkpoint);
    } else if (difference.text[0]) {
        log_warning("discarding '%s', which was made %s", frame->checkpoint, difference.text);
    } else {
        log_warning("discarding '%s', which cannot be read", frame->checkpoint);
    }
}

static bool check_resumable(const Checkpoint *checkpoint, Frame *frame, const Request *request,
                            Error *error)
{
    Fingerprint expected = frame_fingerprint(frame, frame->views.first);
    /* A param may be what sets the samples. If it changes anything else, the nodes show that. */
    if (request->overrides.samples == 0 && frame->film.samples > checkpoint->planned_samples &&
        expected.inputs.scene == checkpoint->fingerprint.inputs.scene) {
        expected.inputs.params = checkpoint->fingerprint.inputs.params;
    }
    FingerprintText difference;
    if (!fingerprint_matches(&checkpoint->fingerprint, &expected, &difference)) {
        return fail(
            error, STATUS_BAD_SCENE,
            "cannot resume from '%s', which was made %s; leave out --resume to start afresh",
            checkpoint->path, difference.text);
    }
    return checkpoint->samples <= frame->sample_count ||
           fail(error, STATUS_BAD_SCENE,
                "cannot resume from '%s', which has %u samples: more than the %u asked for",
                checkpoint->path, checkpoint->samples, frame->sample_count);
}

bool resume_find_checkpoint(Checkpoint *checkpoint, Frame *frame, const Request *request,
                            Error *error)
{
    *checkpoint = (Checkpoint){0};
    frame->has_checkpoint = frame->checkpoint && access(frame->checkpoint, F_OK) == 0;
    if (!frame->has_checkpoint) {
        return true;
    }
    if (!request->resumes) {
        warn_of_checkpoint(frame);
        return true;
    }
    return checkpoint_open(checkpoint, frame->checkpoint, error) &&
           check_resumable(checkpoint, frame, request, error);
}

/* Another version or kind of device gives samples that are as valid, but not bit-identical. */
static void note_maker(const Checkpoint *checkpoint, Frame *frame)
{
    bool has_same_device = strcmp(checkpoint->device_kind, frame->image.device_kind) == 0;
    if (!has_same_device || strcmp(checkpoint->software, RENDER_VERSION) != 0) {
        log_warning("'%s' is from %s on %s, so the image may differ from an unbroken render's",
                    checkpoint->path, checkpoint->software, checkpoint->device_kind);
    }
    if (!has_same_device) {
        frame->image.device_kind = MIXED_DEVICES;
    }
}

bool resume_restore(const Checkpoint *checkpoint, Frame *frame, Renderer *renderer, Error *error)
{
    if (checkpoint->samples == 0) {
        return true;
    }
    Film film = film_create(&frame->film);
    bool is_restored = checkpoint_read_film(checkpoint, &film, error) &&
                       renderer_restore_film(renderer, &film, error);
    film_free(&film);
    if (is_restored) {
        note_maker(checkpoint, frame);
        log_info("resuming from '%s', at %u of %u samples", checkpoint->path, checkpoint->samples,
                 frame->sample_count);
        frame->stats.samples = checkpoint->samples;
    }
    return is_restored;
}
