#include "src/output/image.h"

#include <stdint.h>
#include <string.h>
#include <sys/stat.h>

#include "src/base/memory.h"
#include "src/base/path.h"
#include "src/base/runtime.h"
#include "src/film/denoise.h"
#include "src/output/exr/exr.h"
#include "src/output/jpeg.h"
#include "src/output/npz.h"
#include "src/output/png.h"
#include "src/output/staged_file.h"

typedef struct {
    const char *suffix;
    uint64_t most_pixels;
    const char *(*encode)(StagedFile *file, const Image *image);
    bool (*read_stamp)(const char *path, ImageStamp *stamp);
    bool (*check_library)(const char *path, Error *error); /* NULL if it loads none */
} ImageFormat;

static const ImageFormat FORMATS[] = {
    {".exr", UINT64_MAX, encode_exr, read_exr_stamp, NULL},
    {".png", PNG_MAX_PIXELS, encode_png, read_png_stamp, NULL},
    {".jpg", UINT64_MAX, encode_jpeg, read_jpeg_stamp, check_jpeg_library},
    {".jpeg", UINT64_MAX, encode_jpeg, read_jpeg_stamp, check_jpeg_library},
    {NPZ_SUFFIX, UINT64_MAX, encode_npz, read_npz_stamp, NULL},
};

static const ImageFormat *find_format(const char *path)
{
    for (size_t i = 0; i < COUNT_OF(FORMATS); i++) {
        if (path_has_suffix(path, FORMATS[i].suffix)) {
            return &FORMATS[i];
        }
    }
    return NULL;
}

ImageStamp image_stamp(const Image *image)
{
    return (ImageStamp){image->fingerprint, image->film->samples, image->has_converged};
}

ImageCamera image_cropped_camera(const Image *image)
{
    Window window = film_window(&image->film->settings);
    ImageCamera camera = image->camera;
    camera.intrinsics[2] -= window.x;
    camera.intrinsics[3] -= window.y;
    return camera;
}

bool image_name_is_known(const char *path)
{
    return find_format(path) != NULL;
}

static bool check_format(const char *path, const FilmSettings *settings, Error *error)
{
    const ImageFormat *format = find_format(path);
    uint64_t most = format->most_pixels;
    Window window = film_window(settings);
    uint64_t pixels = (uint64_t)window.width * window.height;
    if (settings->denoise && pixels > DENOISER_MAX_PIXELS) {
        return fail(error, STATUS_BAD_SCENE,
                    "%ux%u is too large for the denoiser, which takes %d pixels at most",
                    window.width, window.height, DENOISER_MAX_PIXELS);
    }
    if (pixels > most) {
        return fail(error, STATUS_BAD_SCENE,
                    "%ux%u is too large for '%s', which holds %ju pixels at most; write an EXR",
                    window.width, window.height, path, (uintmax_t)most);
    }
    return !format->check_library || format->check_library(path, error);
}

bool image_check_writable(const char *path, const FilmSettings *settings, Error *error)
{
    return check_format(path, settings, error) && staged_file_check_writable(path, error);
}

bool image_write(const char *path, const Image *image, Error *error)
{
    if (!check_format(path, &image->film->settings, error)) {
        return false;
    }
    StagedFile *file = staged_file_open(path, error);
    if (!file) {
        return false;
    }
    Cleanup cleanup;
    staged_file_push_cleanup(&cleanup, file);
    const char *fault = find_format(path)->encode(file, image);
    cleanup_dismiss(&cleanup);
    if (fault) {
        staged_file_discard(file);
        return fail(error, STATUS_MACHINE, "cannot write '%s': %s", path, fault);
    }
    if (image->is_durable) {
        staged_file_make_durable(file);
    }
    return staged_file_commit(file, error);
}

bool image_read_stamp(const char *path, ImageStamp *stamp)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) &&
           find_format(path)->read_stamp(path, stamp);
}

static const char *copy_text(const char *text, Arena *arena)
{
    return arena_text(arena, text, strlen(text));
}

static const ImageParam *copy_params(const ImageParam *params, size_t count, Arena *arena)
{
    ImageParam *copies = arena_allocate(arena, count * sizeof *copies);
    for (size_t i = 0; i < count; i++) {
        copies[i].name = copy_text(params[i].name, arena);
        copies[i].value = copy_text(params[i].value, arena);
    }
    return copies;
}

void image_keep_strings(Image *image, Arena *arena)
{
    image->device_kind = copy_text(image->device_kind, arena);
    image->params = copy_params(image->params, image->param_count, arena);
    image->attributes = copy_params(image->attributes, image->attribute_count, arena);
}
