#include "src/job/result_files.h"

#include "src/base/memory.h"
#include "src/job/frame_files.h"
#include "src/output/npz.h"
#include "src/output/transforms.h"

/* One view of a result, on the host. */
typedef struct {
    const Result *result;
    ARRAY(float *) layers;
    Film film;
    Image image;
} ViewCopy;

static ViewCopy begin_copy(const Result *result)
{
    ViewCopy copy = {.result = result, .film.settings = result->settings};
    for (size_t i = 0; result_view_floats(result, i) > 0; i++) {
        size_t floats = result_view_floats(result, i);
        array_push(&copy.layers, result->on_card.data ? allocate(floats, sizeof(float)) : NULL);
    }
    copy.film.developed = (const float *const *)copy.layers.items;
    return copy;
}

static void select_view(ViewCopy *copy, uint32_t view)
{
    copy->film.samples = copy->result->views[view].samples;
    copy->image = copy->result->views[view].image;
    copy->image.film = &copy->film;
}

static bool fetch_view(ViewCopy *copy, uint32_t view, Error *error)
{
    const Result *result = copy->result;
    select_view(copy, view);
    for (size_t i = 0; i < copy->layers.count; i++) {
        size_t floats = result_view_floats(result, i);
        float *source = result_layer(result, i) + view * floats;
        if (!result->on_card.data) {
            copy->layers.items[i] = source;
        } else if (!result_read(result, copy->layers.items[i], source, floats, error)) {
            return false;
        }
    }
    return true;
}

static void end_copy(ViewCopy *copy)
{
    for (size_t i = 0; copy->result->on_card.data && i < copy->layers.count; i++) {
        release(copy->layers.items[i]);
    }
    array_free(&copy->layers);
}

static char *path_of_view(const Result *result, const OutputName *name, uint32_t view)
{
    return output_name_for_view(name, 0, result->has_views ? (int)view : NO_VIEW);
}

static bool save_images(ViewCopy *copy, const OutputName *name, Error *error)
{
    bool succeeded = check_names_views(name, copy->result->view_count, error);
    for (uint32_t i = 0; succeeded && i < copy->result->view_count; i++) {
        char *path = path_of_view(copy->result, name, i);
        succeeded = fetch_view(copy, i, error) && image_write(path, &copy->image, error);
        release(path);
    }
    return succeeded;
}

static void abandon_archive(void *archive)
{
    npz_abandon(archive);
}

static bool save_archive(ViewCopy *copy, const char *path, Error *error)
{
    select_view(copy, 0);
    NpzWriter *archive = npz_begin(path, &copy->image, copy->result->view_count, error);
    if (!archive) {
        return false;
    }
    Cleanup cleanup;
    cleanup_push(&cleanup, abandon_archive, archive);
    for (uint32_t i = 0; i < copy->result->view_count; i++) {
        if (!fetch_view(copy, i, error)) {
            cleanup_pop(&cleanup);
            return false;
        }
        npz_add(archive, &copy->image);
    }
    cleanup_dismiss(&cleanup);
    return npz_finish(archive, error);
}

/* Of the views from `first` to before `end`. `pictures` has no path if there are none. */
static bool save_camera_file(ViewCopy *copy, const OutputName *name, uint32_t first, uint32_t end,
                             const OutputName *pictures, Error *error)
{
    Transforms transforms = {0};
    for (uint32_t i = first; i < end; i++) {
        select_view(copy, i);
        char *picture = pictures->path ? path_of_view(copy->result, pictures, i) : NULL;
        transforms_warn_of(&copy->image.camera);
        transforms_add(&transforms, &copy->image, picture);
        release(picture);
    }
    char *path = path_of_view(copy->result, name, first);
    bool is_saved = transforms_save(&transforms, path, error);
    release(path);
    transforms_free(&transforms);
    return is_saved;
}

static bool save_cameras(ViewCopy *copy, const OutputName *name, const OutputName *pictures,
                         Error *error)
{
    uint32_t count = copy->result->view_count;
    uint32_t step = output_name_has_view(name) ? 1 : count;
    bool is_saved = true;
    for (uint32_t i = 0; is_saved && i < count; i += step) {
        is_saved = save_camera_file(copy, name, i, i + step, pictures, error);
    }
    return is_saved;
}

static OutputName name_of(const char *path)
{
    return (OutputName){.path = path, .reads_braces = true};
}

bool result_save(const Result *result, const char *const *paths, size_t count, Error *error)
{
    OutputName pictures = {0};
    for (size_t i = 0; i < count && !pictures.path; i++) {
        OutputName name = name_of(paths[i]);
        pictures = output_kind(&name, result->has_views) == OUTPUT_IMAGES ? name : pictures;
    }
    ViewCopy copy = begin_copy(result);
    bool is_saved = true;
    for (size_t i = 0; is_saved && i < count; i++) {
        OutputName name = name_of(paths[i]);
        OutputKind kind = output_kind(&name, result->has_views);
        is_saved = kind == OUTPUT_CAMERAS   ? save_cameras(&copy, &name, &pictures, error)
                   : kind == OUTPUT_ARCHIVE ? save_archive(&copy, paths[i], error)
                                            : save_images(&copy, &name, error);
    }
    end_copy(&copy);
    return is_saved;
}
