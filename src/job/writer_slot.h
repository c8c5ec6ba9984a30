/* Writes one film to its files, in an order that loses no samples if the process is killed. */
#pragma once

#include "src/film/denoise.h"
#include "src/job/archives.h"
#include "src/job/task.h"

typedef struct {
    Task task;
    Film film;
    Image image; /* of the whole film, with its first view's camera and fingerprint */
    Archives *archives;
    const Request *request;
    bool has_frame; /* a finished one, in `frame`; else just a preview or a checkpoint */
    Frame frame;
    const char *preview; /* each is NULL unless it is to be written */
    const char *checkpoint;
    Denoiser *denoiser; /* NULL if the film stays as it is */
    int threads;
} WriterSlot;

/* Starts its task, which counts as unsaved work unless there are to be no checkpoints. */
bool writer_slot_start(WriterSlot *slot, Error *error);
