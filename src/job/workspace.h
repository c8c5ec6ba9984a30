/* What lasts from one job to the next: the device, the caches and the denoiser. */
#pragma once

#include "src/film/denoise.h"
#include "src/job/task.h"
#include "src/render/renderer.h"

/* Set the first two, and zero the rest. Each part is made when a job first needs it. */
typedef struct {
    DeviceChoice choice;
    size_t cache_bytes;         /* 0 for the default */
    bool is_quiet;              /* the user has been told of the device already */
    _Atomic bool has_no_device; /* the last try to open one failed */
    SceneCache *cache;
    Task device_opener;
    Device *device;
    Renderer *renderer;
    Denoiser *denoiser;
} Workspace;

/* Readies the cache, which then looks at its files afresh and repeats its warnings. */
void workspace_begin_job(Workspace *workspace);

/* Call it before each job of a list: the caches then keep only what several of them use. */
void workspace_expect_many_jobs(Workspace *workspace);

/* Opens the device in the background, unless it is open. */
bool workspace_start_device(Workspace *workspace, Error *error);

/* Waits for the device, and makes its renderer. */
bool workspace_need_renderer(Workspace *workspace, Error *error);

/* Waits for any device that is being opened, and tries to put the denoiser there. */
bool workspace_need_denoiser(Workspace *workspace, Error *error);

/* Clears a failure of the device's. One that is lost is closed, for the next job to open again. */
void workspace_recover(Workspace *workspace);

/* Frees each part, and leaves nothing of its own on the heap. */
void workspace_free(Workspace *workspace);

/* Closes what is not on the heap and forgets the rest, which the caller must then clear. It is safe
 * after memory has run out. The workspace can be used again. */
void workspace_abandon(Workspace *workspace);
