#include "src/job/frame.h"

#include <string.h>
#include <sys/stat.h>

#include "src/base/clock.h"

static const char *keep(Frame *frame, const char *text)
{
    return arena_text(&frame->strings, text, strlen(text));
}

Frame frame_begin(const Request *request, int number)
{
    Frame frame = {.number = number, .started = clock_seconds()};
    frame.image.frame = number;
    frame.stats = (FrameStats){.frame = number, .device = "none", .device_description = ""};
    for (size_t i = 0; i < request->outputs.count; i++) {
        char *path = output_name_for_frame(&request->outputs.items[i], number);
        array_push(&frame.outputs, keep(&frame, path));
        free(path);
    }
    return frame;
}

static void record_inputs(Frame *frame, const Request *request, const Document *document,
                          const Scene *scene)
{
    size_t count = 0;
    const char *const *files = document_files(document, &count);
    size_t first_include = request_scene_file(request) ? 1 : 0;
    for (size_t i = first_include; i < count; i++) {
        array_push(&frame->inputs, keep(frame, files[i]));
    }
    for (size_t i = 0; i < scene->asset_paths.count; i++) {
        array_push(&frame->inputs, keep(frame, scene->asset_paths.items[i]));
    }
}

static void record_params(Frame *frame, const Document *document)
{
    size_t count = 0;
    const DocumentParam *params = document_params(document, &count);
    ImageParam *copies = arena_allocate(&frame->strings, count * sizeof *copies);
    for (size_t i = 0; i < count; i++) {
        copies[i] = (ImageParam){keep(frame, params[i].name), keep(frame, params[i].value)};
    }
    frame->image.params = copies;
    frame->image.param_count = count;
}

void frame_record_scene(Frame *frame, const Request *request, const Document *document,
                        const Scene *scene)
{
    record_inputs(frame, request, document, scene);
    record_params(frame, document);
    frame->film = scene->film;
    memcpy(frame->image.world_to_camera, scene->world_to_camera, sizeof scene->world_to_camera);
    memcpy(frame->image.world_to_ndc, scene->world_to_ndc, sizeof scene->world_to_ndc);
    frame->image.has_world_to_ndc = scene->has_world_to_ndc;
    frame->stats.width = scene->film.width;
    frame->stats.height = scene->film.height;
    frame->stats.primitives = scene->placed_primitives;
}

void frame_record_device(Frame *frame, const Device *device)
{
    const char *name = device_name(device);
    /* Without the card's number, which does not change the pixels. */
    frame->image.device_kind = arena_text(&frame->strings, name, strcspn(name, ":"));
    frame->stats.device = name;
    frame->stats.device_description = device_description(device);
}

static bool is_file(const char *path, const struct stat *file)
{
    struct stat status;
    return path && stat(path, &status) == 0 && status.st_dev == file->st_dev &&
           status.st_ino == file->st_ino;
}

static bool check_not_input(const Frame *frame, const Request *request, const char *path,
                            Error *error)
{
    struct stat file;
    if (!path || stat(path, &file) != 0 || !S_ISREG(file.st_mode)) {
        return true;
    }
    bool is_input = is_file(request_scene_file(request), &file);
    for (size_t i = 0; !is_input && i < frame->inputs.count; i++) {
        is_input = is_file(frame->inputs.items[i], &file);
    }
    return !is_input ||
           fail(error, STATUS_BAD_COMMAND, "will not write over '%s', which the scene reads", path);
}

bool frame_check_overwrites(const Frame *frame, const Request *request, Error *error)
{
    for (size_t i = 0; i < frame->outputs.count; i++) {
        if (!check_not_input(frame, request, frame->outputs.items[i], error)) {
            return false;
        }
    }
    return check_not_input(frame, request, request->preview, error) &&
           check_not_input(frame, request, request->stats, error) &&
           check_not_input(frame, request, request->depfile, error);
}

void frame_free(Frame *frame)
{
    array_free(&frame->outputs);
    array_free(&frame->inputs);
    arena_free(&frame->strings);
    *frame = (Frame){0};
}
