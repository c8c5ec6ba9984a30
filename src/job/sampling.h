/* Sampling a frame in batches, with progress, previews and checkpoints between them. */
#pragma once

#include "src/job/progress.h"
#include "src/job/result.h"
#include "src/job/writer.h"

typedef struct {
    const Request *request;
    Frame *frame;
    Workspace *workspace; /* whose renderer has loaded the frame */
    Writer *writer;
    Result *result; /* takes the frame in the writer's place; or NULL */
    Progress *progress;
    double *seconds_spent; /* is set to frame_seconds as the frame is handed over */
} Sampling;

/* Whether the frame's film is to be denoised. A shard's is only after the merge. */
bool needs_denoiser(const Frame *frame, const Request *request);

/* Goes on from the samples that the frame has, and hands it over. If the job is cancelled first,
 * the writer gets a checkpoint instead. */
bool sample_frame(const Sampling *sampling, Error *error);
