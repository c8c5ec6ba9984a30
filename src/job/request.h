/* All that can be asked of a job. */
#pragma once

#include <stdbool.h>
#include <string.h>

#include "src/base/array.h"
#include "src/compile/scene.h"
#include "src/job/callbacks.h"
#include "src/job/frame_list.h"
#include "src/job/output_name.h"
#include "src/output/stored/fingerprint.h"

typedef struct {
    const char *scene_file;   /* NULL unless the scene starts with a file that has a name */
    SceneOverrides overrides; /* the job sets the frame */
    const char *cameras;      /* NULL, or a transforms.json whose views replace the scene's */
    FrameList frames;         /* at least one */
    bool has_frames;          /* they were asked for */
    bool check_only;
    double time_limit;         /* in seconds, for each frame; infinite for none */
    double checkpoint_seconds; /* 0 is never */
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
} Request;

static inline bool is_standard_stream(const char *path)
{
    return strcmp(path, "-") == 0;
}
