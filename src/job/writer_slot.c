#include "src/job/writer_slot.h"

#include <errno.h>
#include <omp.h>
#include <stdatomic.h>
#include <unistd.h>

#include "src/base/clock.h"
#include "src/base/log.h"
#include "src/film/denoised_film.h"
#include "src/job/frame_files.h"
#include "src/output/stored/checkpoint.h"

static bool save_checkpoint(const WriterSlot *slot, const char *path, Error *error)
{
    if (!checkpoint_write(path, &slot->image, error)) {
        return false;
    }
    if (is_cancelled(slot->request->callbacks)) {
        log_info("saved %u samples in '%s', for --resume", slot->film.samples, path);
    }
    return true;
}

/* Without frames, jobs or views, a run that was cancelled is resumed from its checkpoint alone. */
static bool keeps_checkpoint(const WriterSlot *slot)
{
    const Request *request = slot->request;
    return request->keeps_checkpoint ||
           (is_cancelled(slot->request->callbacks) && request->checkpoint_seconds > 0 &&
            !request_is_series(request) && !slot->frame.has_views &&
            slot->film.samples > slot->frame.samples_to_beat);
}

static bool remove_checkpoint(const WriterSlot *slot, Error *error)
{
    const Frame *frame = &slot->frame;
    return !frame->has_checkpoint || frame->samples_to_beat > slot->film.samples ||
           unlink(frame->checkpoint) == 0 || errno == ENOENT ||
           fail(error, STATUS_MACHINE, "cannot remove '%s': %s", frame->checkpoint,
                strerror(errno));
}

typedef struct {
    const WriterSlot *slot;
    _Atomic bool has_failed;
    Error *error; /* takes the first failure */
} ViewWriting;

static void write_view(void *argument, size_t i)
{
    ViewWriting *writing = argument;
    const Frame *frame = &writing->slot->frame;
    uint32_t view = frame->views.first + (uint32_t)i;
    Film film = film_of_view(&writing->slot->film, (uint32_t)i);
    Image image = frame_image(frame, view, &film);
    /* An image is synced to disk only if it replaces a checkpoint, since fsync slows quick
     * frames. */
    image.is_durable = frame->has_checkpoint;
    PathList outputs = frame_view_outputs(frame, view);
    for (size_t j = 0; j < outputs.count && !writing->has_failed; j++) {
        Error error;
        if (image_write(outputs.items[j], &image, &error)) {
            log_verbose("wrote %s", outputs.items[j]);
        } else if (!atomic_exchange(&writing->has_failed, true)) {
            *writing->error = error;
        }
    }
}

static bool write_images(WriterSlot *slot, Error *error)
{
    const Frame *frame = &slot->frame;
    if (slot->denoiser && !denoise_film(slot->denoiser, &slot->film, error)) {
        return false;
    }
    ViewWriting writing = {.slot = slot, .error = error};
    if (frame->views.count == 1) {
        write_view(&writing, 0);
    } else {
        parallel_for(frame->views.count, write_view, &writing);
    }
    return !writing.has_failed &&
           (!frame->writes_archives || archives_add(slot->archives, frame, &slot->film, error));
}

/* A checkpoint that is to stay goes first, so that finished images always have theirs. */
static bool write_frame(WriterSlot *slot, Error *error)
{
    Frame *frame = &slot->frame;
    double started = clock_seconds();
    omp_set_num_threads(slot->threads);
    bool is_saved = keeps_checkpoint(slot);
    if ((is_saved && !save_checkpoint(slot, frame->checkpoint, error)) ||
        !write_images(slot, error)) {
        return false;
    }
    frame->stats.seconds.write += clock_seconds() - started;
    frame->stats.seconds.total = frame_seconds(frame);
    if (is_saved) {
        return true;
    }
    return keeps_checkpoint(slot) ? save_checkpoint(slot, frame->checkpoint, error)
                                  : remove_checkpoint(slot, error);
}

/* A preview lacks some of its shard's samples, so it must not carry a fingerprint that a merge
 * would accept. */
static bool write_preview(const WriterSlot *slot, Error *error)
{
    Film first_view = film_of_view(&slot->film, 0);
    Image image = slot->image;
    image.film = &first_view;
    image.fingerprint.shard = slot->has_frame ? image.fingerprint.shard : (Shard){0};
    return image_write(slot->preview, &image, error);
}

static bool has_unsaved_work(const WriterSlot *slot)
{
    return slot->request->checkpoint_seconds > 0 && (slot->has_frame || slot->checkpoint);
}

static bool write_all(void *argument, Error *error)
{
    WriterSlot *slot = argument;
    bool succeeded = slot->has_frame
                         ? write_frame(slot, error)
                         : !slot->checkpoint || save_checkpoint(slot, slot->checkpoint, error);
    if (has_unsaved_work(slot)) {
        release_unsaved_work(slot->request->callbacks, succeeded ? NULL : error);
    }
    return succeeded && (!slot->preview || write_preview(slot, error));
}

bool writer_slot_start(WriterSlot *slot, Error *error)
{
    if (has_unsaved_work(slot)) {
        hold_unsaved_work(slot->request->callbacks);
    }
    bool is_started = task_start(&slot->task, write_all, slot, error);
    if (!is_started && has_unsaved_work(slot)) {
        release_unsaved_work(slot->request->callbacks, error);
    }
    return is_started;
}
