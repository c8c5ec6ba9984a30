/* A render_renderer, and the way in which every call on one is run. */
#pragma once

#include "src/api/render.h"
#include "src/job/callbacks.h"
#include "src/job/workspace.h"

struct render_renderer {
    Callbacks callbacks;
    Log log;
    Heap heap;
    Task worker;
    Workspace workspace;
    bool has_bad_config;
};

/* Runs the work on the renderer's own thread, so that nothing depends on the caller's stack size,
 * locale, OpenMP team or current card, and none of those is changed. */
render_status renderer_call(render_renderer *renderer, TaskWork *work, void *argument);

/* Copies a caller's struct that starts with its size, which may be from an earlier release, over a
 * zeroed one of ours. NULL copies nothing. False if the size is not one that we know. */
bool copy_sized_struct(void *ours, size_t our_size, const void *theirs);
