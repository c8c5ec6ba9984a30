/* The threads that run a list's jobs. Each has a heap, a cache and a Device of its own, so one job
 * can run out of memory or time and be unwound while the others go on. */
#pragma once

#include "src/job/job.h"
#include "src/job/list/job_log.h"

typedef struct Worker Worker;

/* Set the first three, and zero the rest. It must not move. */
typedef struct {
    const Request *list;
    SceneOpener opener;
    Schedule *schedule;
    DeviceChoice choice; /* "auto" has been settled */
    size_t cache_bytes;  /* for all of them together */
    int threads;         /* for each */
    int count;
    Worker *workers;
} Crew;

/* Opens the device that `model` would, and starts as many workers as suit it, but at most `most`.
 */
bool crew_start(Crew *crew, const Workspace *model, uint64_t most, Error *error);

/* Waits for the workers of a schedule that has been closed. It does not allocate. */
void crew_stop(Crew *crew);
