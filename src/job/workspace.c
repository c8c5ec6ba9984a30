#include "src/job/workspace.h"

#include "src/base/log.h"

static bool open_device(void *argument, Error *error)
{
    Workspace *workspace = argument;
    workspace->device = device_open(workspace->choice, error);
    workspace->has_no_device = !workspace->device;
    return workspace->device != NULL;
}

static SceneCache *need_cache(Workspace *workspace)
{
    if (!workspace->cache) {
        workspace->cache = scene_cache_create();
        if (workspace->cache_bytes > 0) {
            scene_cache_set_budget(workspace->cache, workspace->cache_bytes);
        }
    }
    return workspace->cache;
}

void workspace_begin_job(Workspace *workspace)
{
    scene_cache_begin_run(need_cache(workspace));
}

void workspace_expect_many_jobs(Workspace *workspace)
{
    store_begin_job(&need_cache(workspace)->store);
    if (workspace->renderer) {
        renderer_set_budget(workspace->renderer, workspace->cache_bytes);
        renderer_begin_job(workspace->renderer);
    }
}

bool workspace_start_device(Workspace *workspace, Error *error)
{
    return workspace->device ||
           task_start(&workspace->device_opener, open_device, workspace, error);
}

bool workspace_need_renderer(Workspace *workspace, Error *error)
{
    if (workspace->renderer) {
        return true;
    }
    if (!task_wait(&workspace->device_opener, error)) {
        return false;
    }
    Device *device = workspace->device;
    workspace->renderer = renderer_create(device);
    if (workspace->cache_bytes > 0) {
        renderer_set_budget(workspace->renderer, workspace->cache_bytes);
    }
    if (!workspace->is_quiet) {
        log_info("rendering on %s (%s)", device_name(device), device_description(device));
    }
    return true;
}

bool workspace_need_denoiser(Workspace *workspace, Error *error)
{
    if (!workspace->denoiser && task_wait(&workspace->device_opener, error)) {
        int card = workspace->device ? device_card(workspace->device) : NO_CARD;
        workspace->denoiser = denoiser_open(card == NO_CARD ? DENOISE_ON_CPU : card, error);
    }
    return workspace->denoiser != NULL;
}

void workspace_recover(Workspace *workspace)
{
    if (workspace->device && !device_recover(workspace->device)) {
        renderer_free(workspace->renderer);
        device_close(workspace->device);
        workspace->renderer = NULL;
        workspace->device = NULL;
    }
}

void workspace_free(Workspace *workspace)
{
    renderer_free(workspace->renderer);
    scene_cache_free(workspace->cache);
    workspace_abandon(workspace);
}

void workspace_abandon(Workspace *workspace)
{
    task_free(&workspace->device_opener);
    device_close(workspace->device);
    denoiser_close(workspace->denoiser);
    *workspace = (Workspace){.choice = workspace->choice, .cache_bytes = workspace->cache_bytes};
}
