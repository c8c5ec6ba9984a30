/* The calls that run a job: rendering, checking, converting and merging. */
#include "src/api/image.h"
#include "src/api/renderer.h"
#include "src/api/request.h"
#include "src/api/scene.h"
#include "src/base/path.h"
#include "src/convert/convert.h"
#include "src/job/job.h"
#include "src/job/list/list.h"
#include "src/job/merge_job.h"

typedef struct {
    render_renderer *renderer;
    const render_scene *scene;
    const render_options *options;
    const render_files *files;
    bool check_only;
    int frame;
    render_image *image;
    const char *converted_scene;
    const char *const *shards;
    size_t shard_count;
} Arguments;

static Document *open_scene(const void *scene, const Request *request, const Studio *studio,
                            Error *error)
{
    SceneChanges changes = {.studio = studio,
                            .first_part = request->piped_scene.text ? &request->piped_scene : NULL,
                            .params = request->ticket ? &request->ticket->params : NULL};
    return scene_open_document(scene, changes, error);
}

static SceneOpener opener_of(const Arguments *arguments)
{
    return (SceneOpener){open_scene, arguments->scene, scene_main_file(arguments->scene),
                         scene_hash(arguments->scene)};
}

static Request begin_request(const Arguments *arguments)
{
    const char *file = scene_main_file(arguments->scene);
    return (Request){.scene_file = file && !is_standard_stream(file) ? file : NULL,
                     .check_only = arguments->check_only,
                     .callbacks = &arguments->renderer->callbacks};
}

static bool run_job(const Arguments *arguments, const Request *request, Result *result,
                    Error *error)
{
    Workspace *workspace = &arguments->renderer->workspace;
    return request->jobs ? list_run(workspace, opener_of(arguments), request, error)
                         : job_run(workspace, opener_of(arguments), request, result, error);
}

static bool run_to_files(void *argument, Error *error)
{
    const Arguments *arguments = argument;
    Request request = begin_request(arguments);
    bool succeeded = request_take_options(&request, arguments->options, error) &&
                     request_take_files(&request, arguments->files, error) &&
                     run_job(arguments, &request, NULL, error);
    array_free(&request.outputs);
    return succeeded;
}

render_status render_to_files(render_renderer *renderer, const render_scene *scene,
                              const render_options *options, const render_files *files)
{
    Arguments arguments = {
        .renderer = renderer, .scene = scene, .options = options, .files = files};
    return renderer_call(renderer, run_to_files, &arguments);
}

render_status render_check(render_renderer *renderer, const render_scene *scene,
                           const render_options *options, const render_files *files)
{
    Arguments arguments = {renderer, scene, options, files, .check_only = true};
    return renderer_call(renderer, run_to_files, &arguments);
}

static bool check_frame(int frame, Error *error)
{
    return frame >= 0 || fail(error, STATUS_BAD_COMMAND, "frames count from 0, unlike %d", frame);
}

static bool run_conversion(void *argument, Error *error)
{
    const Arguments *arguments = argument;
    const char *path = arguments->converted_scene;
    if (!path || !path_has_suffix(path, SCENE_SUFFIX)) {
        return fail(error, STATUS_BAD_COMMAND,
                    "a converted scene's name must end in " SCENE_SUFFIX ", unlike '%s'",
                    path ? path : "");
    }
    render_frames frame = {.first = (uint32_t)arguments->frame, .step = 1, .count = 1};
    Request request = begin_request(arguments);
    request.frames = (FrameList){.items = &frame, .count = 1};
    request.converted_scene = path;
    if (!check_frame(arguments->frame, error) ||
        !request_take_options(&request, arguments->options, error)) {
        return false;
    }
    if (request.overrides.cameras || request.overrides.crop.width > 0) {
        return fail(error, STATUS_BAD_COMMAND, "a .scn cannot hold a crop or a file of cameras");
    }
    return run_job(arguments, &request, NULL, error);
}

render_status render_convert(render_renderer *renderer, const render_scene *scene, int frame,
                             const render_options *options, const char *path)
{
    Arguments arguments = {renderer,           scene,          options,
                           .check_only = true, .frame = frame, .converted_scene = path};
    return renderer_call(renderer, run_conversion, &arguments);
}

static bool run_to_image(void *argument, Error *error)
{
    Arguments *arguments = argument;
    if (!check_frame(arguments->frame, error)) {
        return false;
    }
    arguments->image = heap_allocate(NULL, sizeof *arguments->image);
    if (!arguments->image) {
        out_of_memory();
    }
    render_frames frame = {.first = (uint32_t)arguments->frame, .step = 1, .count = 1};
    Request request = begin_request(arguments);
    request.frames = (FrameList){.items = &frame, .count = 1};
    return request_take_options(&request, arguments->options, error) &&
           run_job(arguments, &request, &arguments->image->result, error);
}

static bool refuse_no_image(void *argument, Error *error)
{
    (void)argument;
    return fail(error, STATUS_BAD_COMMAND, "render_to_image needs a place for the image");
}

render_status render_to_image(render_renderer *renderer, const render_scene *scene, int frame,
                              const render_options *options, render_image **image)
{
    Arguments arguments = {renderer, scene, options, .frame = frame};
    render_status status =
        renderer_call(renderer, image ? run_to_image : refuse_no_image, &arguments);
    if (status != RENDER_OK) {
        render_image_free(arguments.image);
        arguments.image = NULL;
    }
    if (image) {
        *image = arguments.image;
    }
    return status;
}

static bool check_shard_names(const Arguments *arguments, Error *error)
{
    bool are_named = arguments->shards && arguments->shard_count > 0;
    for (size_t i = 0; are_named && i < arguments->shard_count; i++) {
        are_named = arguments->shards[i] != NULL;
    }
    return are_named || fail(error, STATUS_BAD_COMMAND, "a merge needs the names of its shards");
}

static bool run_merge(void *argument, Error *error)
{
    const Arguments *arguments = argument;
    Request request = {.callbacks = &arguments->renderer->callbacks};
    bool succeeded = check_shard_names(arguments, error) &&
                     request_take_files(&request, arguments->files, error) &&
                     merge_job_run(&arguments->renderer->workspace, arguments->shards,
                                   arguments->shard_count, &request, error);
    array_free(&request.outputs);
    return succeeded;
}

render_status render_merge(render_renderer *renderer, const char *const *shards, size_t shard_count,
                           const render_files *files)
{
    Arguments arguments = {renderer, .files = files, .shards = shards, .shard_count = shard_count};
    return renderer_call(renderer, run_merge, &arguments);
}
