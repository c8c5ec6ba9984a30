/* Takes a film from the renderer and writes it in the background, so that the device can go on. A
 * frame is fetched while the one before it is written, and then waits for that. A failure to write
 * is reported by the next call. */
#pragma once

#include <stdbool.h>

#include "src/job/frame.h"
#include "src/job/reports.h"
#include "src/job/task.h"
#include "src/render/renderer.h"

/* Set `reports` and `preview`, and zero the rest. */
typedef struct {
    Reports *reports;
    const char *preview; /* NULL for none */
    double next_preview; /* as clock_seconds() tells it */
    Task task;
    Film film;  /* the task's */
    Film spare; /* made only if a frame comes while the task is busy */
    Image image;
    Frame frame;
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

void writer_free(Writer *writer);
