/* The frames are dumped one at a time, each on a line, so that a long list is never held as a tree.
 */
#include "src/output/transforms.h"

#include <jansson.h>
#include <math.h>
#include <string.h>

#include "src/base/log.h"
#include "src/base/path.h"
#include "src/output/staged_file.h"

static const char *const INTRINSICS_KEYS[] = {"fl_x", "fl_y", "cx", "cy"};
static const char *const DISTORTION_KEYS[] = {"k1", "k2", "p1", "p2", "k3"};
static const char *const CAMERA_MODELS[] = {
    [PROJECTION_PERSPECTIVE] = "OPENCV",
    [PROJECTION_ORTHOGRAPHIC] = "ORTHOGRAPHIC",
    [PROJECTION_EQUIRECTANGULAR] = "EQUIRECTANGULAR",
};

void transforms_warn_of(const ImageCamera *camera)
{
    if (camera->projection != PROJECTION_PERSPECTIVE) {
        log_warning("a transforms.json describes perspective cameras, so its readers will mistake "
                    "%s one",
                    camera->projection == PROJECTION_ORTHOGRAPHIC ? "an orthographic"
                                                                  : "an equirectangular");
    }
}

void transforms_add(Transforms *transforms, const Image *image, const char *picture)
{
    Window window = film_window(&image->film->settings);
    TransformsFrame frame = {image_cropped_camera(image), window.width, window.height,
                             picture ? format_text("%s", picture) : NULL};
    array_push(&transforms->frames, frame);
}

typedef struct {
    StagedFile *file;
    char *folder;
    bool has_distortion; /* in any frame; then all have its keys, as nerfstudio needs */
    bool shares_lens;    /* every frame has the first one's */
} Saver;

static bool are_equal(const double *a, const double *b, size_t count)
{
    bool is_equal = true;
    for (size_t i = 0; i < count; i++) {
        is_equal &= a[i] == b[i];
    }
    return is_equal;
}

static bool have_one_lens(const TransformsFrame *a, const TransformsFrame *b)
{
    return a->width == b->width && a->height == b->height &&
           a->camera.projection == b->camera.projection &&
           are_equal(a->camera.intrinsics, b->camera.intrinsics, COUNT_OF(INTRINSICS_KEYS)) &&
           are_equal(a->camera.distortion, b->camera.distortion, COUNT_OF(DISTORTION_KEYS));
}

static void survey_lenses(Saver *saver, const Transforms *transforms)
{
    const double none[COUNT_OF(DISTORTION_KEYS)] = {0};
    saver->shares_lens = true;
    for (size_t i = 0; i < transforms->frames.count; i++) {
        const TransformsFrame *frame = &transforms->frames.items[i];
        saver->has_distortion |= !are_equal(frame->camera.distortion, none, COUNT_OF(none));
        saver->shares_lens &= have_one_lens(frame, transforms->frames.items);
    }
}

/* Adding zero turns -0 into 0. */
static json_t *number(double value)
{
    return json_real(value + 0.0);
}

/* Those that fill an object are false if jansson had no memory. */
static bool set(json_t *object, const char *key, json_t *value)
{
    return json_object_set_new(object, key, value) == 0;
}

static bool set_numbers(json_t *object, const char *const *keys, const double *values, size_t count)
{
    bool is_set = true;
    for (size_t i = 0; i < count; i++) {
        is_set &= set(object, keys[i], number(values[i]));
    }
    return is_set;
}

static bool set_lens(const Saver *saver, json_t *object, const TransformsFrame *frame)
{
    const ImageCamera *camera = &frame->camera;
    bool is_pinhole = camera->projection == PROJECTION_PERSPECTIVE && !saver->has_distortion;
    return set_numbers(object, INTRINSICS_KEYS, camera->intrinsics, COUNT_OF(INTRINSICS_KEYS)) &&
           set(object, "w", json_integer(frame->width)) &&
           set(object, "h", json_integer(frame->height)) &&
           (is_pinhole ||
            set(object, "camera_model", json_string(CAMERA_MODELS[camera->projection]))) &&
           (!saver->has_distortion ||
            set_numbers(object, DISTORTION_KEYS, camera->distortion, COUNT_OF(DISTORTION_KEYS)));
}

static bool set_matrix(json_t *object, const double matrix[16])
{
    json_t *rows = json_array();
    bool is_set = true;
    for (const double *row = matrix; row < matrix + 16; row += 4) {
        json_t *numbers =
            json_pack("[oooo]", number(row[0]), number(row[1]), number(row[2]), number(row[3]));
        is_set &= json_array_append_new(rows, numbers) == 0;
    }
    return set(object, "transform_matrix", rows) && is_set;
}

static void write_text(const Saver *saver, const char *text)
{
    staged_file_write(saver->file, text, strlen(text));
}

static int write_json(const char *bytes, size_t size, void *file)
{
    staged_file_write(file, bytes, size);
    return 0;
}

/* Frees the object. */
static void write_object(const Saver *saver, json_t *object, bool is_whole, size_t flags)
{
    bool is_written = is_whole && json_dump_callback(object, write_json, saver->file, flags) == 0;
    json_decref(object);
    if (!is_written) {
        out_of_memory();
    }
}

/* Loaders let a lens at the top override those of the frames, so only a shared one goes there. */
static void write_top(const Saver *saver, const TransformsFrame *first)
{
    json_t *object = json_object();
    double angle = 2 * atan(first->width / (2 * first->camera.intrinsics[0]));
    bool is_whole = set(object, "camera_angle_x", number(angle)) &&
                    (!saver->shares_lens || set_lens(saver, object, first));
    write_object(saver, object, is_whole, JSON_EMBED);
    write_text(saver, ",\n ");
}

static bool write_frame(const Saver *saver, const TransformsFrame *frame, Error *error)
{
    char *picture = frame->picture ? path_relative(saver->folder, frame->picture) : NULL;
    json_t *object = json_object();
    bool is_named = !picture || set(object, "file_path", json_string(picture));
    release(picture);
    bool is_whole = set_matrix(object, frame->camera.to_world) && set_lens(saver, object, frame);
    write_object(saver, object, is_whole, 0);
    return is_named ||
           fail(error, STATUS_BAD_COMMAND, "a transforms.json cannot name '%s', which is not UTF-8",
                frame->picture);
}

static bool write_document(const Saver *saver, const Transforms *transforms, Error *error)
{
    write_text(saver, "{");
    if (transforms->frames.count > 0) {
        write_top(saver, transforms->frames.items);
    }
    write_text(saver, "\"frames\": [");
    for (size_t i = 0; i < transforms->frames.count; i++) {
        write_text(saver, i > 0 ? ",\n  " : "\n  ");
        if (!write_frame(saver, &transforms->frames.items[i], error)) {
            return false;
        }
    }
    write_text(saver, "\n ]}\n");
    return true;
}

bool transforms_save(const Transforms *transforms, const char *path, Error *error)
{
    Saver saver = {.file = staged_file_open(path, error)};
    if (!saver.file) {
        return false;
    }
    Cleanup cleanup;
    staged_file_push_cleanup(&cleanup, saver.file);
    saver.folder = path_folder(path);
    survey_lenses(&saver, transforms);
    bool is_written = write_document(&saver, transforms, error);
    release(saver.folder);
    if (!is_written) {
        cleanup_pop(&cleanup);
        return false;
    }
    cleanup_dismiss(&cleanup);
    return staged_file_commit(saver.file, error);
}

void transforms_truncate(Transforms *transforms, size_t count)
{
    while (transforms->frames.count > count) {
        release(transforms->frames.items[--transforms->frames.count].picture);
    }
}

void transforms_free(Transforms *transforms)
{
    transforms_truncate(transforms, 0);
    array_free(&transforms->frames);
}
