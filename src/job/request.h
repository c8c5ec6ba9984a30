/* All that can be asked of a job. */
#pragma once

#include <math.h>
#include <stdbool.h>
#include <string.h>

#include "parser/document.h"
#include "src/base/array.h"
#include "src/compile/scene.h"
#include "src/job/callbacks.h"
#include "src/job/frame_list.h"
#include "src/job/list/schedule.h"
#include "src/job/output_name.h"
#include "src/output/stored/fingerprint.h"

typedef struct {
    const char *scene_file;   /* NULL unless the scene starts with a file that has a name */
    SceneOverrides overrides; /* the job sets the frame */
    FrameList frames;         /* at least one, before a part is taken */
    bool has_frames;          /* they were asked for */
    bool check_only;
    const char *converted_scene; /* if not NULL, a check writes the scene there, as a .scn */
    bool keeps_on_card;          /* a result's pixels */
    double time_limit;           /* in seconds, for each frame; infinite for none */
    double checkpoint_seconds;   /* 0 is never */
    bool keeps_checkpoint;
    bool resumes;
    Shard shard;               /* but for its samples */
    ARRAY(OutputName) outputs; /* without any, there is no checkpoint either */

    /* Each is NULL unless asked for. For the last two, "-" is `stream`. */
    const char *preview;
    const char *stats;
    const char *depfile;
    FILE *stream; /* it also takes a check's list of meshes */

    Callbacks *callbacks;
    bool keeps_going;

    /* The rest are zero without a list of jobs. */
    const char *jobs;      /* the list's path, or "-" */
    const char *jobs_file; /* the same, if it is a regular file */
    ListPart part;
    ScenePart piped_scene; /* if it has a text, that takes the place of the scene's first file */
    Ticket *ticket;        /* of the one job that this request is for */
} Request;

/* Whether --resume passes over finished images, as well as going on from a checkpoint. */
static inline bool request_is_series(const Request *request)
{
    return request->has_frames || request->jobs;
}

/* How long a frame of a list's job may take to get ready, or 0 for ever. A limit of a few
 * hundredths of a second is meant for the sampling, and must not fail every job. */
static inline double request_seconds_to_prepare(const Request *request)
{
    return request->jobs && isfinite(request->time_limit) ? fmax(request->time_limit, 1) : 0;
}

static inline bool is_standard_stream(const char *path)
{
    return strcmp(path, "-") == 0;
}
