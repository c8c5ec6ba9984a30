#include "src/api/request.h"

#include <assert.h>
#include <limits.h>
#include <math.h>

#include "src/api/renderer.h"
#include "src/base/path.h"
#include "src/output/image.h"
#include "src/output/transforms.h"

static_assert((int)RENDER_MAX_SIDE == MAX_IMAGE_SIDE, "fingerprints hold any size");

static bool require(bool holds, const char *complaint, Error *error)
{
    return holds || fail(error, STATUS_BAD_COMMAND, "%s", complaint);
}

static bool are_sides(uint32_t width, uint32_t height)
{
    return (width == 0) == (height == 0) && width <= MAX_IMAGE_SIDE && height <= MAX_IMAGE_SIDE;
}

bool request_take_options(Request *request, const render_options *options, Error *error)
{
    render_options own = {0};
    if (!copy_sized_struct(&own, sizeof own, options)) {
        return fail(error, STATUS_BAD_COMMAND, "the render_options have a wrong struct_size");
    }
    request->overrides =
        (SceneOverrides){.width = own.width,
                         .height = own.height,
                         .samples = own.samples,
                         .has_seed = own.has_seed,
                         .seed = own.seed,
                         .crop = {own.crop_x, own.crop_y, own.crop_width, own.crop_height}};
    request->keeps_on_card = own.keep_on_card;
    request->time_limit = own.time_limit > 0 ? own.time_limit : HUGE_VAL;
    request->overrides.cameras = own.cameras;
    bool has_crop = own.crop_width > 0;
    uint32_t last_corner = has_crop ? MAX_IMAGE_SIDE : 0;
    return require(are_sides(own.width, own.height), "a size needs two sides from 1 to 32768",
                   error) &&
           require(are_sides(own.crop_width, own.crop_height) && own.crop_x <= last_corner &&
                       own.crop_y <= last_corner,
                   "a crop needs two sides from 1 to 32768, and a corner within the image",
                   error) &&
           require(own.samples <= INT32_MAX, "there can be at most 2147483647 samples", error) &&
           require(own.time_limit >= 0, "the time limit must be a number of seconds", error);
}

static bool check_image_name(const char *path, Error *error)
{
    return (path && image_name_is_known(path)) ||
           fail(error, STATUS_BAD_COMMAND,
                "an image's name must end in " IMAGE_SUFFIXES ", unlike '%s'", path ? path : "");
}

bool check_output_name(const char *path, Error *error)
{
    return (path && (path_has_suffix(path, TRANSFORMS_SUFFIX) || image_name_is_known(path))) ||
           fail(error, STATUS_BAD_COMMAND,
                "an output's name must end in %s, or in %s for cameras, unlike '%s'",
                IMAGE_SUFFIXES, TRANSFORMS_SUFFIX, path ? path : "");
}

static bool is_frame_range(render_frames range)
{
    return range.count > 0 && (range.step > 0 || range.count == 1) &&
           range.first + (uint64_t)range.step * (range.count - 1) <= INT_MAX;
}

static bool take_frames(Request *request, const render_files *files, Error *error)
{
    static const render_frames FIRST_FRAME = {.first = 1, .step = 1, .count = 1};
    request->has_frames = files->frames_count > 0;
    request->frames = request->has_frames
                          ? (FrameList){.items = files->frames, .count = files->frames_count}
                          : (FrameList){.items = &FIRST_FRAME, .count = 1};
    for (size_t i = 0; i < files->frames_count; i++) {
        if (!files->frames || !is_frame_range(files->frames[i])) {
            return fail(error, STATUS_BAD_COMMAND,
                        "a range of frames needs a count and a step, and must end by 2147483647");
        }
    }
    return true;
}

/* What '#' means in a name depends on the frames, so they come first. */
static bool take_outputs(Request *request, const render_files *files, Error *error)
{
    bool needs_numbers = frame_list_count(&request->frames) > 1 && !request->check_only;
    for (size_t i = 0; i < files->output_count; i++) {
        if (!check_output_name(files->outputs ? files->outputs[i] : NULL, error)) {
            return false;
        }
        OutputName name = files->literal_outputs
                              ? (OutputName){.path = files->outputs[i]}
                              : output_name_parse(files->outputs[i], request->has_frames);
        bool takes_all_frames = path_has_suffix(name.path, TRANSFORMS_SUFFIX);
        if (takes_all_frames && files->part_count > 1 && !files->jobs &&
            !output_name_has_frame(&name)) {
            return fail(error, STATUS_BAD_COMMAND,
                        "each --part would write only its own frames to '%s'; when the "
                        "parts are done, write it with --resume in place of --part",
                        name.path);
        }
        if (needs_numbers && !takes_all_frames && !output_name_has_frame(&name)) {
            return fail(error, STATUS_BAD_COMMAND,
                        "every frame would be written to '%s'; "
                        "give -o a file name (not a folder) with %%04d or #### in it",
                        name.path);
        }
        array_push(&request->outputs, name);
    }
    return require(request->outputs.count > 0 || request->check_only, "there is no output to write",
                   error);
}

static bool check_shard(const Request *request, Error *error)
{
    Shard shard = request->shard;
    if (shard.count == 0 && shard.index == 0) {
        return true;
    }
    bool has_exr = false;
    for (size_t i = 0; i < request->outputs.count; i++) {
        has_exr |= path_has_suffix(request->outputs.items[i].path, ".exr");
    }
    return require(shard.index >= 1 && shard.index <= shard.count && shard.count <= INT32_MAX,
                   "a shard's number runs from 1 to the count of shards", error) &&
           require(!isfinite(request->time_limit),
                   "a shard must take all of its samples, so --shard cannot go with --time-limit",
                   error) &&
           require(has_exr, "only an EXR can be merged, so --shard needs one as -o", error);
}

/* The outputs are judged by all the frames, so they come first. */
static bool take_part(Request *request, const render_files *files, Error *error)
{
    ListPart part = {.index = files->part, .count = files->part_count};
    *(request->jobs ? &request->part : &request->frames.part) = part;
    return require((part.index == 0) == (part.count == 0) && part.index <= part.count,
                   "a part's number runs from 1 to the count of parts", error);
}

static bool check_report(const Request *request, const char *path, Error *error)
{
    for (size_t i = 0; path && i < request->outputs.count; i++) {
        if (strcmp(path, request->outputs.items[i].path) == 0) {
            return fail(error, STATUS_BAD_COMMAND,
                        "'%s' is an output, so it cannot also take the stats or the depfile", path);
        }
    }
    return !path ||
           (require(*path_file_name(path), "stats and a depfile need a file's name", error) &&
            require(request->stream || !is_standard_stream(path), "the name - needs a stream",
                    error));
}

bool request_take_files(Request *request, const render_files *files, Error *error)
{
    render_files own = {0};
    if (!copy_sized_struct(&own, sizeof own, files)) {
        return fail(error, STATUS_BAD_COMMAND, "the render_files have a wrong struct_size");
    }
    request->preview = own.preview;
    request->stats = own.stats;
    request->depfile = own.depfile;
    request->stream = own.stream;
    request->checkpoint_seconds = own.checkpoint_seconds;
    request->keeps_checkpoint = own.keep_checkpoint;
    request->resumes = own.resume;
    request->jobs = own.jobs;
    request->keeps_going = own.keep_going;
    request->shard = (Shard){.index = own.shard, .count = own.shard_count};
    return take_frames(request, &own, error) && take_outputs(request, &own, error) &&
           take_part(request, &own, error) && check_shard(request, error) &&
           (!own.preview || check_image_name(own.preview, error)) &&
           check_report(request, own.stats, error) && check_report(request, own.depfile, error) &&
           require(own.checkpoint_seconds >= 0, "checkpoints need a number of seconds", error);
}
