#include "src/film/denoise.h"

#include <dlfcn.h>
#include <omp.h>
#include <stdlib.h>
#include <string.h>

#include "src/base/memory.h"

#define LIBRARY_NAME "libOpenImageDenoise.so.2"

/* A library that loads can still find no device, if an older libstdc++ than its own came first.
 * Its folder on LD_LIBRARY_PATH cures that as well. */
#define ADVICE                                                                           \
    "; install it, as with `micromamba create -p DIR -c conda-forge openimagedenoise`, " \
    "and put DIR/lib first on LD_LIBRARY_PATH"

/* The filter takes what lies past the edges for black, which leaves a strip along them. So it is
 * given a margin that mirrors the image, unless there is too little to mirror. */
enum { MARGIN = 16, MIN_SIDE = 8 };

/* The part of version 2's interface that is used, so that building needs no header. */
typedef struct OidnDevice OidnDevice;
typedef struct OidnFilter OidnFilter;
enum { OIDN_DEVICE_TYPE_CPU = 1, OIDN_FORMAT_FLOAT3 = 3, OIDN_ERROR_NONE = 0 };

#define FUNCTIONS(X)                                                                      \
    X(OidnDevice *, oidnNewDevice, int type)                                              \
    X(void, oidnSetDeviceBool, OidnDevice *, const char *name, bool value)                \
    X(void, oidnSetDeviceInt, OidnDevice *, const char *name, int value)                  \
    X(void, oidnCommitDevice, OidnDevice *)                                               \
    X(int, oidnGetDeviceError, OidnDevice *, const char **message)                        \
    X(void, oidnReleaseDevice, OidnDevice *)                                              \
    X(OidnFilter *, oidnNewFilter, OidnDevice *, const char *type)                        \
    X(void, oidnSetSharedFilterImage, OidnFilter *, const char *name, const void *pixels, \
      int format, size_t width, size_t height, size_t offset, size_t pixel_stride,        \
      size_t row_stride)                                                                  \
    X(void, oidnSetFilterBool, OidnFilter *, const char *name, bool value)                \
    X(void, oidnCommitFilter, OidnFilter *)                                               \
    X(void, oidnExecuteFilter, OidnFilter *)                                              \
    X(void, oidnReleaseFilter, OidnFilter *)

struct Denoiser {
#define AS_POINTER(result, name, ...) result (*(name))(__VA_ARGS__);
    FUNCTIONS(AS_POINTER)
    OidnDevice *device;
};

/* The library is never unloaded, since its worker threads outlive a device. */
static bool load(Denoiser *denoiser, Error *error)
{
    void *library = dlopen(LIBRARY_NAME, RTLD_NOW | RTLD_LOCAL);
    bool ok = library != NULL;
#define FIND(result, name, ...) ok = ok && (denoiser->name = dlsym(library, #name)) != NULL;
    FUNCTIONS(FIND)
    return ok || fail(error, STATUS_MACHINE,
                      "denoising needs Intel Open Image Denoise 2 (%s)" ADVICE, dlerror());
}

/* The first thing that went wrong on this thread since the last call, or NULL. */
static const char *take_failure(const Denoiser *denoiser)
{
    const char *message = NULL;
    if (denoiser->oidnGetDeviceError(denoiser->device, &message) == OIDN_ERROR_NONE) {
        return NULL;
    }
    return message ? message : "no reason given";
}

static bool create_device(Denoiser *denoiser, Error *error)
{
    denoiser->device = denoiser->oidnNewDevice(OIDN_DEVICE_TYPE_CPU);
    if (denoiser->device) {
        denoiser->oidnSetDeviceInt(denoiser->device, "numThreads", omp_get_max_threads());
        /* With thread affinity, renders that share a machine would all be pinned to its first
         * cores. */
        denoiser->oidnSetDeviceBool(denoiser->device, "setAffinity", false);
        denoiser->oidnCommitDevice(denoiser->device);
    }
    const char *failure = take_failure(denoiser);
    return !failure || fail(error, STATUS_MACHINE,
                            "Intel Open Image Denoise cannot start (%s)" ADVICE, failure);
}

Denoiser *denoiser_open(Error *error)
{
    Denoiser *denoiser = allocate(1, sizeof *denoiser);
    if (load(denoiser, error) && create_device(denoiser, error)) {
        return denoiser;
    }
    denoiser_close(denoiser);
    return NULL;
}

/* Maps a coordinate in the padded image to the one that it mirrors in the image. */
static size_t mirror(size_t place, size_t size)
{
    size_t folded = (place + 2 * size * MARGIN - MARGIN) % (2 * size);
    return folded < size ? folded : 2 * size - 1 - folded;
}

static size_t with_margins(size_t size)
{
    return size + 2 * (size_t)MARGIN;
}

static float *add_margins(const NoisyImage *image, const float *pixels)
{
    size_t width = with_margins(image->width);
    size_t height = with_margins(image->height);
    float *framed = allocate(width * height, sizeof(float[3]));
    for (size_t y = 0; y < height; y++) {
        const float *row = pixels + 3 * mirror(y, image->height) * image->width;
        for (size_t x = 0; x < width; x++) {
            memcpy(framed + 3 * (y * width + x), row + 3 * mirror(x, image->width),
                   sizeof(float[3]));
        }
    }
    return framed;
}

static void remove_margins(const NoisyImage *image, const float *framed, float *pixels)
{
    for (size_t y = 0; y < image->height; y++) {
        memcpy(pixels + 3 * y * image->width,
               framed + 3 * ((y + MARGIN) * with_margins(image->width) + MARGIN),
               sizeof(float[3]) * image->width);
    }
}

static void filter_image(const Denoiser *denoiser, const NoisyImage *image, float *denoised)
{
    float *color = add_margins(image, image->color);
    float *albedo = add_margins(image, image->albedo);
    float *normal = add_margins(image, image->normal);
    const struct {
        const char *name;
        const float *pixels;
    } planes[] = {{"color", color}, {"albedo", albedo}, {"normal", normal}, {"output", color}};
    OidnFilter *filter = denoiser->oidnNewFilter(denoiser->device, "RT");
    for (size_t i = 0; filter && i < COUNT_OF(planes); i++) {
        /* Strides of 0 mean that the rows and pixels lie side by side. */
        denoiser->oidnSetSharedFilterImage(filter, planes[i].name, planes[i].pixels,
                                           OIDN_FORMAT_FLOAT3, with_margins(image->width),
                                           with_margins(image->height), 0, 0, 0);
    }
    if (filter) {
        denoiser->oidnSetFilterBool(filter, "hdr", true);
        denoiser->oidnCommitFilter(filter);
        denoiser->oidnExecuteFilter(filter);
        denoiser->oidnReleaseFilter(filter);
    }
    remove_margins(image, color, denoised);
    release(color);
    release(albedo);
    release(normal);
}

bool denoiser_run(Denoiser *denoiser, const NoisyImage *image, float *denoised, Error *error)
{
    if (image->width < MIN_SIDE || image->height < MIN_SIDE) {
        memmove(denoised, image->color, sizeof(float[3]) * image->width * image->height);
        return true;
    }
    filter_image(denoiser, image, denoised);
    const char *failure = take_failure(denoiser);
    return !failure || fail(error, STATUS_MACHINE, "cannot denoise: %s", failure);
}

void denoiser_close(Denoiser *denoiser)
{
    if (denoiser && denoiser->device) {
        denoiser->oidnReleaseDevice(denoiser->device);
    }
    release(denoiser);
}
