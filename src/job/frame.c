#include "src/job/frame.h"

#include <string.h>
#include <sys/stat.h>

#include "src/base/clock.h"
#include "src/base/memory.h"
#include "src/base/path.h"

static const char *keep(Frame *frame, const char *text)
{
    return arena_text(&frame->strings, text, strlen(text));
}

static const char *name_checkpoint(Frame *frame, const OutputName *output)
{
    char *image = output_name_for_frame(output, frame->number);
    char *path = format_text("%s.checkpoint", image);
    const char *kept = keep(frame, path);
    release(path);
    release(image);
    return kept;
}

Frame frame_begin(const Request *request, int number, InputHasher *hasher)
{
    Frame frame = {.number = number, .started = clock_seconds(), .hasher = hasher};
    frame.image.frame = number;
    frame.stats = (FrameStats){.frame = number, .device = "none", .device_description = ""};
    for (size_t i = 0; i < request->outputs.count; i++) {
        char *path = output_name_for_frame(&request->outputs.items[i], number);
        array_push(&frame.outputs, keep(&frame, path));
        release(path);
    }
    if (request->outputs.count > 0) {
        frame.checkpoint = name_checkpoint(&frame, &request->outputs.items[0]);
    }
    return frame;
}

static void record_inputs(Frame *frame, const Request *request, const Description *description,
                          const Scene *scene)
{
    size_t count = 0;
    const char *const *files = description_files(description, &count);
    size_t first_include = request->scene_file ? 1 : 0;
    for (size_t i = first_include; i < count; i++) {
        array_push(&frame->inputs, keep(frame, files[i]));
    }
    for (size_t i = 0; i < scene->asset_paths.count; i++) {
        const char *path = scene->asset_paths.items[i];
        if (!request->scene_file || strcmp(path, request->scene_file) != 0) {
            array_push(&frame->inputs, keep(frame, path));
        }
    }
}

static void record_params(Frame *frame, const Description *description)
{
    size_t count = 0;
    const Param *params = description_params(description, &count);
    ImageParam *copies = arena_allocate(&frame->strings, count * sizeof *copies);
    for (size_t i = 0; i < count; i++) {
        copies[i] = (ImageParam){keep(frame, params[i].name), keep(frame, params[i].value)};
    }
    frame->image.params = copies;
    frame->image.param_count = count;
}

static void record_attributes(Frame *frame, const FilmAttributes *attributes)
{
    ImageParam *copies = arena_allocate(&frame->strings, attributes->count * sizeof *copies);
    for (size_t i = 0; i < attributes->count; i++) {
        const FilmAttribute *attribute = &attributes->items[i];
        copies[i] = (ImageParam){keep(frame, attribute->name), keep(frame, attribute->value)};
    }
    frame->image.attributes = copies;
    frame->image.attribute_count = attributes->count;
}

static void record_film(Frame *frame, const FilmSettings *film, Shard shard)
{
    frame->film = *film;
    frame->sample_count = film->samples;
    if (shard.count > 0) {
        shard.samples = film->samples;
        frame->first_sample = shard_first_sample(shard);
        frame->sample_count = shard_sample_count(shard);
    }
    frame->image.fingerprint = (Fingerprint){.frame = frame->number,
                                             .width = film->width,
                                             .height = film->height,
                                             .crop = film_window(film),
                                             .seed = film->seed,
                                             .shard = shard};
}

void frame_record_scene(Frame *frame, const Request *request, const Description *description,
                        const Scene *scene)
{
    record_inputs(frame, request, description, scene);
    record_params(frame, description);
    record_attributes(frame, &scene->attributes);
    record_film(frame, &scene->film, request->shard);
    const Viewpoint *view = &scene->views.items[scene->first_view];
    memcpy(frame->image.world_to_camera, view->world_to_camera, sizeof view->world_to_camera);
    memcpy(frame->image.world_to_ndc, view->world_to_ndc, sizeof view->world_to_ndc);
    frame->image.has_world_to_ndc = view->has_world_to_ndc;
    frame->image.camera = view->record;
    frame->stats.width = scene->film.width;
    frame->stats.height = scene->film.height;
    frame->stats.primitives = scene->placed_primitives;
}

const Fingerprint *frame_fingerprint(Frame *frame)
{
    if (frame->hasher) {
        frame->image.fingerprint.inputs = input_hasher_wait(frame->hasher);
        frame->hasher = NULL;
    }
    return &frame->image.fingerprint;
}

bool frame_check_shard(const Frame *frame, Error *error)
{
    Shard shard = frame->image.fingerprint.shard;
    if (shard.count > 0 && frame->film.noise > 0) {
        return fail(error, STATUS_BAD_COMMAND,
                    "--shard cannot go with adaptive sampling, which needs all of a pixel's "
                    "samples to judge it; set the film's 'noise' to 0");
    }
    return shard.count <= shard.samples ||
           fail(error, STATUS_BAD_COMMAND,
                "--shard asks for more shards (%u) than there are samples (%u)", shard.count,
                shard.samples);
}

void frame_record_device(Frame *frame, const Device *device)
{
    const char *name = device_name(device);
    /* Without the card's number, which does not change the pixels. */
    frame->image.device_kind = arena_text(&frame->strings, name, strcspn(name, ":"));
    frame->stats.device = name;
    frame->stats.device_description = device_description(device);
}

static bool check_not_input(const Frame *frame, const Request *request, const char *path,
                            Error *error)
{
    struct stat file;
    if (!path || stat(path, &file) != 0 || !S_ISREG(file.st_mode)) {
        return true;
    }
    bool is_input = request->scene_file && paths_name_one_file(request->scene_file, path);
    for (size_t i = 0; !is_input && i < frame->inputs.count; i++) {
        is_input = paths_name_one_file(frame->inputs.items[i], path);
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
    return check_not_input(frame, request, frame->checkpoint, error) &&
           check_not_input(frame, request, request->preview, error) &&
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
