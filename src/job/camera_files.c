#include "src/job/camera_files.h"

#include "src/base/memory.h"
#include "src/job/frame_files.h"
#include "src/output/staged_file.h"

/* NULL unless the request's output `i` is a camera file. The caller releases it. */
static char *path_of(const CameraFiles *files, size_t i, const Frame *frame, uint32_t view)
{
    const OutputName *name = &files->request->outputs.items[i];
    if (output_kind(name, frame->has_views) != OUTPUT_CAMERAS) {
        return NULL;
    }
    return output_name_for_view(name, frame->number, frame->has_views ? (int)view : NO_VIEW);
}

static bool plan_file(CameraFiles *files, const Frame *frame, const char *path, Error *error)
{
    return frame_check_not_input(frame, files->request, path, error) &&
           reports_add_rule(files->reports, frame, path, error) &&
           (files->request->check_only || staged_file_check_writable(path, error));
}

bool camera_files_plan(CameraFiles *files, const Frame *frame, Error *error)
{
    bool is_good = true;
    for (size_t i = 0; i < files->request->outputs.count; i++) {
        bool is_for_each =
            frame->has_views && output_name_has_view(&files->request->outputs.items[i]);
        uint32_t count = is_for_each ? frame->views.count : frame->views.first == 0;
        for (uint32_t view = 0; is_good && view < count; view++) {
            char *path = path_of(files, i, frame, frame->views.first + view);
            is_good = !path || plan_file(files, frame, path, error);
            release(path);
        }
    }
    return is_good;
}

static void clear_output(CameraOutput *output)
{
    release(output->path);
    transforms_free(&output->transforms);
    *output = (CameraOutput){0};
}

static bool save_output(CameraOutput *output, Error *error)
{
    bool is_saved = !output->path || transforms_save(&output->transforms, output->path, error);
    clear_output(output);
    return is_saved;
}

/* It takes the path over. */
static bool add_camera(CameraOutput *output, char *path, const Frame *frame, uint32_t view,
                       Error *error)
{
    bool is_good = !output->path || strcmp(output->path, path) == 0 || save_output(output, error);
    release(output->path);
    output->path = path;
    Film film = {.settings = frame->film};
    Image image = frame_image(frame, view, &film);
    PathList pictures = frame_view_outputs(frame, view);
    transforms_add(&output->transforms, &image, pictures.count > 0 ? pictures.items[0] : NULL);
    return is_good;
}

bool camera_files_add(CameraFiles *files, const Frame *frame, Error *error)
{
    size_t count = files->request->outputs.count;
    if (!files->outputs && count > 0) {
        files->outputs = allocate(count, sizeof *files->outputs);
    }
    for (size_t i = 0; i < count; i++) {
        for (uint32_t view = frame->views.first; view < frame->views.first + frame->views.count;
             view++) {
            char *path = path_of(files, i, frame, view);
            if (path && !add_camera(&files->outputs[i], path, frame, view, error)) {
                return false;
            }
        }
    }
    return true;
}

bool camera_files_save(CameraFiles *files, Error *error)
{
    for (size_t i = 0; files->outputs && i < files->request->outputs.count; i++) {
        if (!save_output(&files->outputs[i], error)) {
            return false;
        }
    }
    return true;
}

void camera_files_free(CameraFiles *files)
{
    for (size_t i = 0; files->outputs && i < files->request->outputs.count; i++) {
        clear_output(&files->outputs[i]);
    }
    release(files->outputs);
}
