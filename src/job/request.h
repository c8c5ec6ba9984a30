/* All that a command line can ask of a job. */
#pragma once

#include <stdbool.h>
#include <string.h>

#include "src/base/array.h"
#include "src/compile/scene.h"
#include "src/device/device.h"
#include "src/job/frame_list.h"
#include "src/job/output_name.h"
#include "src/output/stored/fingerprint.h"

typedef struct {
    const char *scene; /* "-" is standard input */
    ARRAY(const char *) definitions;
    ARRAY(const char *) include_folders;
    SceneOverrides overrides; /* the job sets the frame */
    FrameList frames;         /* at least one */
    bool has_frames;          /* they were asked for */
    DeviceChoice device;
    bool check_only;
    bool shows_progress;
    double time_limit;         /* in seconds, for each frame; infinite for none */
    double checkpoint_seconds; /* 0 is never */
    bool keeps_checkpoint;
    bool resumes;
    Shard shard;               /* but for its samples */
    ARRAY(const char *) parts; /* the shards to merge, in place of a scene */
    ARRAY(OutputName) outputs; /* at least one */

    /* Each is NULL unless asked for. For the last two, "-" is standard output. */
    const char *preview;
    const char *stats;
    const char *depfile;
} Request;

static inline bool is_standard_stream(const char *path)
{
    return strcmp(path, "-") == 0;
}

/* NULL if the scene comes from standard input. */
static inline const char *request_scene_file(const Request *request)
{
    return is_standard_stream(request->scene) ? NULL : request->scene;
}
