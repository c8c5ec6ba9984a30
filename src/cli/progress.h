/* How far a job has come and how long is left: a bar on a terminal, or a line now and then in a
 * log. Times are those of clock_seconds(). */
#pragma once

#include <stdint.h>
#include <stdio.h>

typedef struct {
    FILE *stream; /* NULL shows nothing */
    int columns;  /* 0 for a log */
    uint64_t frame_count;
    uint64_t frames_done;
    double head_start; /* the frames, and parts of frames, that an earlier run did */
    double started;
    double next_report;
} Progress;

/* The width of the terminal behind a stream, or 0 if there is none that can redraw a line. */
int terminal_columns(FILE *stream);

/* The stream must be line-buffered. Any other message written to it then replaces the bar. */
Progress progress_start(FILE *stream, int columns, uint64_t frame_count, double now);

/* Counts samples that were there already, and so say nothing of the pace. */
void progress_skip(Progress *progress, uint32_t samples_done, uint32_t samples);

/* Call it after each batch of samples, the last of a frame too. */
void progress_update(Progress *progress, int frame, uint32_t samples_done, uint32_t samples,
                     double now);

/* Such as "0.31 s", "4 min 05 s" or "2 h 10 min". */
typedef struct {
    char text[32];
} Duration;

Duration describe_duration(double seconds);
