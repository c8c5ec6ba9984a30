/* Takes films from the renderer and writes them in the background, so that the device can go on.
 * That takes in denoising, previews and checkpoints. Frames that come faster than they can be
 * written are written side by side, and reported in order. A failure to write is reported by a
 * later call. */
#pragma once

#include <stdbool.h>

#include "src/job/camera_files.h"
#include "src/job/frame.h"
#include "src/job/reports.h"
#include "src/job/writer_slot.h"
#include "src/render/renderer.h"

enum { MAX_WRITER_SLOTS = 8 };

/* Set the first four, and zero the rest. */
typedef struct {
    const Request *request;
    Reports *reports;
    CameraFiles *camera_files;
    bool is_animation;
    double next_preview; /* both as clock_seconds() tells it */
    double next_checkpoint;
    Archives archives;
    WriterSlot slots[MAX_WRITER_SLOTS];
    WriterSlot *busy[MAX_WRITER_SLOTS]; /* the oldest first */
    int busy_count;
} Writer;

/* Finds out now whether this frame's images can be written later. */
bool writer_check_writable(const Writer *writer, const Frame *frame, Error *error);

/* Call it before a frame's first batch of samples. */
void writer_start_clock(Writer *writer);

/* Call it between batches: it writes the preview or the checkpoint when one is due, and never waits
 * for the disk. The frame must be kept until it is handed over or the writer has finished. */
bool writer_poll(Writer *writer, Frame *frame, Renderer *renderer, Error *error);

/* Begins a checkpoint now, unless there are to be none. */
bool writer_save_checkpoint(Writer *writer, Frame *frame, Renderer *renderer, Error *error);

/* Takes a finished frame over, leaving it zeroed. `denoiser` is NULL if the film stays as it is. */
bool writer_take_frame(Writer *writer, Frame *frame, Renderer *renderer, Denoiser *denoiser,
                       Error *error);

/* Waits until everything is written. */
bool writer_finish(Writer *writer, Error *error);

/* Waits for its threads and ends them, without looking at their results. */
void writer_stop(Writer *writer);

void writer_free(Writer *writer);
