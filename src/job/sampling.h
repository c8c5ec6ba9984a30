/* The long part of a frame: samples in batches, with progress, previews and checkpoints between. */
#pragma once

#include "src/cli/progress.h"
#include "src/job/writer.h"

typedef struct {
    const Request *request;
    Frame *frame;
    Device *device;
    Renderer *renderer; /* which has loaded the frame */
    Writer *writer;
    Progress *progress;
} Sampling;

/* Goes on from the samples that the frame has, and hands it to the writer. If a signal cuts it
 * short, the writer gets a checkpoint instead. */
bool sample_frame(const Sampling *sampling, Error *error);
