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

bool camera_files_are_wanted(const Request *request)
{
    for (size_t i = 0; i < request->outputs.count; i++) {
        if (output_kind(&request->outputs.items[i], false) == OUTPUT_CAMERAS) {
            return true;
        }
    }
    return false;
}

static bool has_file_for_each_view(const OutputName *name, const Frame *frame)
{
    return frame->has_views && output_name_has_view(name);
}

static bool plan_file(CameraFiles *files, const Frame *frame, const char *path, Error *error)
{
    return frame_check_not_input(frame, files->request, path, error) &&
           reports_add_rule(files->reports, frame, path, error) &&
           (files->request->check_only || staged_file_check_writable(path, error));
}

bool camera_files_plan(CameraFiles *files, const Frame *frame, Error *error)
{
    if (!camera_files_are_wanted(files->request)) {
        return true;
    }
    for (size_t i = 0; i < frame->viewpoints.count; i++) {
        transforms_warn_of(&frame->viewpoints.items[i].record);
    }
    bool is_good = true;
    for (size_t i = 0; i < files->request->outputs.count; i++) {
        bool is_for_each = has_file_for_each_view(&files->request->outputs.items[i], frame);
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
    for (size_t i = 0; i < output->count; i++) {
        release(output->items[i].path);
        transforms_free(&output->items[i].transforms);
    }
    array_free(output);
}

static void drop_unfinished_frame(CameraOutput *output)
{
    for (size_t i = 0; i < output->count; i++) {
        transforms_truncate(&output->items[i].transforms, output->items[i].whole_count);
    }
}

static bool save_output(CameraOutput *output, Error *error)
{
    drop_unfinished_frame(output);
    bool is_saved = true;
    for (size_t i = 0; is_saved && i < output->count; i++) {
        const CameraList *list = &output->items[i];
        is_saved = list->whole_count == 0 || transforms_save(&list->transforms, list->path, error);
    }
    clear_output(output);
    return is_saved;
}

static void add_camera(CameraFiles *files, size_t i, const Frame *frame, uint32_t view)
{
    CameraOutput *output = &files->outputs[i];
    size_t index = has_file_for_each_view(&files->request->outputs.items[i], frame) ? view : 0;
    if (index == output->count) {
        array_push(output, (CameraList){0});
    }
    CameraList *list = &output->items[index];
    if (list->transforms.frames.count == 0) {
        release(list->path);
        list->path = path_of(files, i, frame, view);
    }
    Film film = {.settings = frame->film};
    Image image = frame_image(frame, view, &film);
    PathList pictures = frame_view_outputs(frame, view);
    transforms_add(&list->transforms, &image, pictures.count > 0 ? pictures.items[0] : NULL);
}

static bool add_to_output(CameraFiles *files, size_t i, const Frame *frame, Error *error)
{
    CameraOutput *output = &files->outputs[i];
    if (frame->views.first == 0) {
        drop_unfinished_frame(output);
    }
    for (uint32_t view = 0; view < frame->views.count; view++) {
        add_camera(files, i, frame, frame->views.first + view);
    }
    if (!ends_frame(frame->views)) {
        return true;
    }
    for (size_t j = 0; j < output->count; j++) {
        output->items[j].whole_count = output->items[j].transforms.frames.count;
    }
    return !output_name_has_frame(&files->request->outputs.items[i]) || save_output(output, error);
}

bool camera_files_add(CameraFiles *files, const Frame *frame, Error *error)
{
    const Request *request = files->request;
    if (!camera_files_are_wanted(request) ||
        !view_cursor_advance(&files->cursor, frame->number, frame->views)) {
        return true;
    }
    if (!files->outputs) {
        files->outputs = allocate(request->outputs.count, sizeof *files->outputs);
    }
    for (size_t i = 0; i < request->outputs.count; i++) {
        if (output_kind(&request->outputs.items[i], frame->has_views) == OUTPUT_CAMERAS &&
            !add_to_output(files, i, frame, error)) {
            return false;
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
