/* Takes films from the renderer and writes them in the background, so that the device can go on.
 * Frames that come faster than they can be written are written side by side, and reported in order.
 * A failure to write is reported by a later call. */
#pragma once

#include <stdbool.h>

#include "src/job/frame.h"
#include "src/job/reports.h"
#include "src/job/task.h"
#include "src/render/renderer.h"

enum { MOST_WRITER_SLOTS = 8 };

/* One film on its way to its files. */
typedef struct {
    Task task;
    Film film;
    Image image;
    Frame frame;
    const char *preview;
    int threads;
    bool has_frame; /* not just a preview */
} WriterSlot;

/* Set `reports`, `preview` and `is_animation`, and zero the rest. */
typedef struct {
    Reports *reports;
    const char *preview; /* NULL for none */
    bool is_animation;
    double next_preview; /* as clock_seconds() tells it */
    WriterSlot slots[MOST_WRITER_SLOTS];
    WriterSlot *busy[MOST_WRITER_SLOTS]; /* the oldest first */
    int busy_count;
} Writer;

/* Finds out now whether this frame's images can be written later. */
bool writer_probe(const Writer *writer, const Frame *frame, Error *error);

/* Call it between batches of samples: it writes the preview when one is due, and never waits. The
 * frame must be kept until it is handed over or the writer has finished. */
bool writer_poll(Writer *writer, const Frame *frame, Renderer *renderer, Error *error);

/* Takes a finished frame over, leaving it zeroed. */
bool writer_take_frame(Writer *writer, Frame *frame, Renderer *renderer, Error *error);

/* Waits until everything is written. */
bool writer_finish(Writer *writer, Error *error);

/* Of a job that had only one. */
const Frame *writer_only_frame(const Writer *writer);

void writer_free(Writer *writer);
