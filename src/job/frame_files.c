#include "src/job/frame_files.h"

#include <sys/stat.h>

#include "src/base/memory.h"
#include "src/base/path.h"
#include "src/output/npz.h"
#include "src/output/transforms.h"

OutputKind output_kind(const OutputName *name, bool has_views)
{
    if (path_has_suffix(name->path, TRANSFORMS_SUFFIX)) {
        return OUTPUT_CAMERAS;
    }
    bool gathers = has_views && !output_name_has_view(name);
    return gathers && path_has_suffix(name->path, NPZ_SUFFIX) ? OUTPUT_ARCHIVE : OUTPUT_IMAGES;
}

bool check_names_views(const OutputName *name, uint32_t view_count, Error *error)
{
    return view_count == 1 || output_kind(name, true) != OUTPUT_IMAGES ||
           output_name_has_view(name) || !name->reads_braces ||
           fail(error, STATUS_BAD_COMMAND,
                "all %u views would be written to '%s'; put {view} in the name, or write an .npz",
                view_count, name->path);
}

/* Takes the text over. */
static const char *keep(Frame *frame, char *text)
{
    const char *kept = arena_text(&frame->strings, text, strlen(text));
    release(text);
    return kept;
}

/* A name that is all text, such as the default one, gets the view's number before its suffix. */
static const char *name_image(Frame *frame, const OutputName *name, uint32_t view)
{
    if (frame->has_views && !name->reads_braces) {
        const char *suffix = strrchr(name->path, '.');
        return keep(frame, format_text("%.*s_%04u%s", (int)(suffix - name->path), name->path, view,
                                       suffix));
    }
    return keep(frame,
                output_name_for_view(name, frame->number, frame->has_views ? (int)view : NO_VIEW));
}

/* It goes by the first image of the range; or else by the archive, which every range shares. */
static const char *name_checkpoint(Frame *frame)
{
    if (frame->outputs.count > 0) {
        return keep(frame, format_text("%s.checkpoint", frame->outputs.items[0]));
    }
    if (frame->archives.count > 0) {
        return keep(
            frame, format_text("%s.%04u.checkpoint", frame->archives.items[0], frame->views.first));
    }
    return NULL;
}

static void name_view_outputs(Frame *frame, const Request *request, uint32_t view)
{
    for (size_t i = 0; i < request->outputs.count; i++) {
        const OutputName *name = &request->outputs.items[i];
        if (output_kind(name, frame->has_views) == OUTPUT_IMAGES) {
            array_push(&frame->outputs, name_image(frame, name, view));
        }
    }
}

bool frame_name_files(Frame *frame, const Request *request, Error *error)
{
    for (size_t i = 0; i < request->outputs.count; i++) {
        const OutputName *name = &request->outputs.items[i];
        if (!request->check_only && !check_names_views(name, frame->views.total, error)) {
            return false;
        }
        if (output_kind(name, frame->has_views) == OUTPUT_ARCHIVE) {
            array_push(&frame->archives, keep(frame, output_name_for_frame(name, frame->number)));
        }
    }
    for (uint32_t i = 0; i < frame->views.count; i++) {
        name_view_outputs(frame, request, frame->views.first + i);
    }
    frame->checkpoint = name_checkpoint(frame);
    return true;
}

PathList frame_view_outputs(const Frame *frame, uint32_t view)
{
    size_t count = frame->outputs.count / frame->views.count;
    size_t first = count * (view - frame->views.first);
    return (PathList){count > 0 ? frame->outputs.items + first : NULL, count};
}

bool frame_check_not_input(const Frame *frame, const Request *request, const char *path,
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
        if (!frame_check_not_input(frame, request, frame->outputs.items[i], error)) {
            return false;
        }
    }
    for (size_t i = 0; i < frame->archives.count; i++) {
        if (!frame_check_not_input(frame, request, frame->archives.items[i], error)) {
            return false;
        }
    }
    return frame_check_not_input(frame, request, frame->checkpoint, error) &&
           frame_check_not_input(frame, request, request->preview, error) &&
           frame_check_not_input(frame, request, request->stats, error) &&
           frame_check_not_input(frame, request, request->depfile, error);
}
