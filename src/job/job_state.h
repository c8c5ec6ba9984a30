/* The inside of a job, which job.c, pipeline.c and loading.c share. */
#pragma once

#include "src/job/camera_files.h"
#include "src/job/job.h"
#include "src/job/progress.h"
#include "src/job/writer.h"
#include "src/output/stored/checkpoint.h"

typedef struct {
    Workspace *workspace;
    SceneOpener opener;
    const Request *request;
    Result *result;
    uint64_t frame_count;
    uint64_t frames_skipped;
    uint64_t frame_index;
    double started;

    /* These last from frame to frame. */
    Studio studio;
    bool has_studio;
    Document *document;
    InputHasher hasher;
    Progress progress;
    Reports reports;
    Writer writer;
    CameraFiles camera_files;
    Text written; /* what the last frame wrote, in words */

    /* These last from one range of a frame's views to the next. */
    Scene scene;
    uint32_t next_view;
    double seconds_spent;
    bool writes_archives;
    bool has_sampled;

    Frame frame;
    Checkpoint checkpoint;
} Job;

static inline bool job_goes_on(const Job *job, Error *error)
{
    return check_not_cancelled(job->request->callbacks, error);
}
