/* How far a job has come, and how long is left. Times are those of clock_seconds(). */
#pragma once

#include "src/job/callbacks.h"
#include "src/job/view_range.h"

/* Set the first three, and zero the rest. */
typedef struct {
    Callbacks *callbacks;
    uint64_t frame_count;
    double started;
    ViewRange views; /* that the samples are of; a zeroed one is the whole frame */
    uint64_t frames_done;
    double head_start; /* the frames, and parts of frames, that an earlier run did */
} Progress;

/* Counts samples that were there already, and so say nothing of the pace. */
void progress_skip(Progress *progress, uint32_t samples_done, uint32_t samples);

/* Tells the caller. Call it after each batch of samples, the last of a frame too. */
void progress_update(Progress *progress, int frame, uint32_t samples_done, uint32_t samples,
                     double now);

/* Such as "0.31 s", "4 min 05 s" or "2 h 10 min". */
typedef struct {
    char text[32];
} Duration;

Duration describe_duration(double seconds);
