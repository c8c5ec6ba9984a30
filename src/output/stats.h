/* What one frame cost, as a line of JSON. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "kernels/math/box.h"
#include "src/base/text.h"
#include "src/render/trace_stats.h"

typedef struct {
    double parse;
    double load;   /* reading assets */
    double open;   /* waiting for the device, once the scene is ready */
    double build;  /* flattening the scene, uploading it and building its grids */
    double render; /* sampling, and nothing else */
    double write;  /* fetching the film and writing its images */
    double total;  /* on the clock, from the frame's start until its images exist */
} FrameSeconds;

typedef struct {
    uint64_t job; /* its line in a list of jobs, or 0 */
    int frame;
    const char *device;
    const char *device_description;
    uint32_t width;
    uint32_t height;
    uint32_t views;   /* 0 if the scene has none */
    uint32_t samples; /* the fewest that a view has */
    uint64_t primitives;
    uint64_t rays;
    size_t peak_device_bytes;
    FrameSeconds seconds;
    TraceStats tracing;
    Box bounds; /* it may be empty */
    const char *const *warnings;
    size_t warning_count;
} FrameStats;

/* Adds those of a frame's earlier views, but for their total seconds and their warnings. */
void stats_include(FrameStats *stats, const FrameStats *earlier);

/* Appends one object and a newline. */
void stats_append_json(Text *json, const FrameStats *stats);

enum { NO_FRAME = -1 };

/* The same, for a frame that failed; or, with NO_FRAME, for a whole job. */
void stats_append_failure(Text *json, uint64_t job, int frame, const char *error);
