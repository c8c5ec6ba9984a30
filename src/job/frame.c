#include "src/job/frame.h"

#include <string.h>

#include "src/base/clock.h"
#include "src/base/map.h"

static const char *keep(Frame *frame, const char *text)
{
    return arena_text(&frame->strings, text, strlen(text));
}

Frame frame_begin(int number, InputHasher *hasher)
{
    Frame frame = {.number = number, .started = clock_seconds(), .hasher = hasher};
    frame.image.frame = number;
    frame.stats = (FrameStats){.frame = number, .device = "none", .device_description = ""};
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

static void record_views(Frame *frame, const Scene *scene)
{
    uint32_t total = scene->view_count;
    frame->views = (ViewRange){scene->first_view, film_view_count(&scene->film), total};
    frame->has_views = scene->has_views;
    frame->stats.views = scene->has_views ? total : 0;
    for (uint32_t i = 0; i < frame->views.count; i++) {
        array_push(&frame->viewpoints, *scene_viewpoint(scene, scene->first_view + i));
    }
}

void frame_record_scene(Frame *frame, const Request *request, const Description *description,
                        const Scene *scene)
{
    record_inputs(frame, request, description, scene);
    record_params(frame, description);
    record_attributes(frame, &scene->attributes);
    record_film(frame, &scene->film, request->shard);
    record_views(frame, scene);
    frame->stats.width = scene->film.width;
    frame->stats.height = scene->film.height;
    frame->stats.primitives = scene->placed_primitives;
}

static Fingerprint view_fingerprint(const Frame *frame, uint32_t view)
{
    Fingerprint fingerprint = frame->image.fingerprint;
    if (frame->has_views) {
        fingerprint.inputs.scene = hash_bytes(fingerprint.inputs.scene, &view, sizeof view);
    }
    return fingerprint;
}

Fingerprint frame_fingerprint(Frame *frame, uint32_t view)
{
    if (frame->hasher) {
        frame->image.fingerprint.inputs = input_hasher_wait(frame->hasher);
        frame->hasher = NULL;
    }
    return view_fingerprint(frame, view);
}

Image frame_image(const Frame *frame, uint32_t view, const Film *film)
{
    const Viewpoint *viewpoint = &frame->viewpoints.items[view - frame->views.first];
    Image image = frame->image;
    image.film = film;
    image.fingerprint = view_fingerprint(frame, view);
    image.camera = viewpoint->record;
    memcpy(image.world_to_camera, viewpoint->world_to_camera, sizeof image.world_to_camera);
    memcpy(image.world_to_ndc, viewpoint->world_to_ndc, sizeof image.world_to_ndc);
    image.has_world_to_ndc = viewpoint->has_world_to_ndc;
    return image;
}

double frame_seconds(const Frame *frame)
{
    return frame->seconds_before + clock_seconds() - frame->started;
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

void frame_free(Frame *frame)
{
    array_free(&frame->viewpoints);
    array_free(&frame->outputs);
    array_free(&frame->archives);
    array_free(&frame->inputs);
    arena_free(&frame->strings);
    *frame = (Frame){0};
}
