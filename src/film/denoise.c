#include "src/film/denoise.h"

#include <dlfcn.h>
#include <omp.h>
#include <pthread.h>
#include <string.h>

#include "src/base/log.h"
#include "src/base/memory.h"

#define LIBRARY_NAME "libOpenImageDenoise.so.2"

/* A library that loads can still find no device, if an older libstdc++ than its own came first.
 * Its folder on LD_LIBRARY_PATH cures that as well. */
#define ADVICE                                                                              \
    "; unpack Intel's build from openimagedenoise.org into DIR or, for the CPU alone, run " \
    "`micromamba create -p DIR -c conda-forge openimagedenoise`, "                          \
    "and put DIR/lib first on LD_LIBRARY_PATH"

/* The part of version 2's interface that is used, so that building needs no header. */
typedef struct OidnDevice OidnDevice;
typedef struct OidnFilter OidnFilter;
typedef struct OidnBuffer OidnBuffer;
enum {
    OIDN_DEVICE_TYPE_CPU = 1,
    OIDN_FORMAT_FLOAT3 = 3,
    OIDN_STORAGE_DEVICE = 2,
    OIDN_ERROR_NONE = 0
};

#define FUNCTIONS(X)                                                                       \
    X(OidnDevice *, oidnNewDevice, int type)                                               \
    X(OidnDevice *, oidnNewCUDADevice, const int *cards, void *const *streams, int count)  \
    X(void, oidnSetDeviceBool, OidnDevice *, const char *name, bool value)                 \
    X(void, oidnSetDeviceInt, OidnDevice *, const char *name, int value)                   \
    X(void, oidnCommitDevice, OidnDevice *)                                                \
    X(int, oidnGetDeviceError, OidnDevice *, const char **message)                         \
    X(void, oidnReleaseDevice, OidnDevice *)                                               \
    X(OidnBuffer *, oidnNewBufferWithStorage, OidnDevice *, size_t size, int storage)      \
    X(float *, oidnGetBufferData, OidnBuffer *)                                            \
    X(void, oidnWriteBuffer, OidnBuffer *, size_t offset, size_t size, const void *source) \
    X(void, oidnReadBuffer, OidnBuffer *, size_t offset, size_t size, void *target)        \
    X(void, oidnReleaseBuffer, OidnBuffer *)                                               \
    X(OidnFilter *, oidnNewFilter, OidnDevice *, const char *type)                         \
    X(void, oidnSetSharedFilterImage, OidnFilter *, const char *name, const void *pixels,  \
      int format, size_t width, size_t height, size_t offset, size_t pixel_stride,         \
      size_t row_stride)                                                                   \
    X(void, oidnSetFilterBool, OidnFilter *, const char *name, bool value)                 \
    X(void, oidnCommitFilter, OidnFilter *)                                                \
    X(void, oidnExecuteFilter, OidnFilter *)                                               \
    X(void, oidnReleaseFilter, OidnFilter *)

struct Denoiser {
#define AS_POINTER(result, name, ...) result (*(name))(__VA_ARGS__);
    FUNCTIONS(AS_POINTER)
    OidnDevice *device;
    bool is_on_card;
    pthread_mutex_t lock; /* over all that follows; nothing is allocated from a heap under it */
    OidnFilter *filter;
    OidnBuffer *staging; /* the card's copy of an image from the host */
    size_t staging_bytes;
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

static void release_filter(Denoiser *denoiser)
{
    if (denoiser->filter) {
        denoiser->oidnReleaseFilter(denoiser->filter);
    }
    denoiser->filter = NULL;
}

static void release_staging(Denoiser *denoiser)
{
    if (denoiser->staging) {
        denoiser->oidnReleaseBuffer(denoiser->staging);
    }
    denoiser->staging = NULL;
    denoiser->staging_bytes = 0;
}

static void release_device(Denoiser *denoiser)
{
    release_filter(denoiser);
    release_staging(denoiser);
    if (denoiser->device) {
        denoiser->oidnReleaseDevice(denoiser->device);
    }
    denoiser->device = NULL;
}

/* The library works in the card's primary context, as the renderer does. It gets the default
 * stream, which the renderer's non-blocking streams do not wait for. */
static bool start_on_card(Denoiser *denoiser, int card)
{
    void *const default_stream = NULL;
    denoiser->device = denoiser->oidnNewCUDADevice(&card, &default_stream, 1);
    if (denoiser->device) {
        denoiser->oidnCommitDevice(denoiser->device);
    }
    const char *failure = take_failure(denoiser);
    denoiser->is_on_card = !failure;
    if (failure) {
        log_verbose("denoising on the CPU, since this Open Image Denoise cannot use cuda:%d (%s)",
                    card, failure);
        release_device(denoiser);
    } else {
        log_verbose("denoising on cuda:%d", card);
    }
    return denoiser->is_on_card;
}

static bool start_on_cpu(Denoiser *denoiser, Error *error)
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

Denoiser *denoiser_open(int card, Error *error)
{
    Denoiser *denoiser = allocate(1, sizeof *denoiser);
    denoiser->lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    if (load(denoiser, error) && ((card != DENOISE_ON_CPU && start_on_card(denoiser, card)) ||
                                  start_on_cpu(denoiser, error))) {
        return denoiser;
    }
    denoiser_close(denoiser);
    return NULL;
}

bool denoiser_is_on_card(const Denoiser *denoiser)
{
    return denoiser->is_on_card;
}

/* A failure also gives the memory back, since a lack of that is its likeliest cause. */
static bool check(Denoiser *denoiser, Error *error)
{
    const char *failure = take_failure(denoiser);
    if (failure) {
        error_set(error, STATUS_MACHINE, "cannot denoise: %s", failure);
        release_filter(denoiser);
        release_staging(denoiser);
    }
    return !failure;
}

static bool set_images(Denoiser *denoiser, const NoisyImage *padded, const float *denoised,
                       Error *error)
{
    const struct {
        const char *name;
        const float *pixels;
    } planes[] = {{"color", padded->color},
                  {"albedo", padded->albedo},
                  {"normal", padded->normal},
                  {"output", denoised}};
    if (!denoiser->filter) {
        denoiser->filter = denoiser->oidnNewFilter(denoiser->device, "RT");
    }
    for (size_t i = 0; denoiser->filter && i < COUNT_OF(planes); i++) {
        /* Strides of 0 mean that the rows and pixels lie side by side. */
        denoiser->oidnSetSharedFilterImage(denoiser->filter, planes[i].name, planes[i].pixels,
                                           OIDN_FORMAT_FLOAT3, padded_size(padded->width),
                                           padded_size(padded->height), 0, 0, 0);
    }
    return check(denoiser, error);
}

/* A filter that refuses an image still points at the last one, which may have been freed, so it
 * must not run. A commit builds the network anew only if the size has changed. */
static bool run_filter(Denoiser *denoiser, const NoisyImage *padded, float *denoised, Error *error)
{
    if (!set_images(denoiser, padded, denoised, error)) {
        return false;
    }
    denoiser->oidnSetFilterBool(denoiser->filter, "hdr", true);
    denoiser->oidnCommitFilter(denoiser->filter);
    denoiser->oidnExecuteFilter(denoiser->filter);
    return check(denoiser, error);
}

bool denoiser_run(Denoiser *denoiser, const NoisyImage *padded, float *denoised, Error *error)
{
    pthread_mutex_lock(&denoiser->lock);
    bool succeeded = run_filter(denoiser, padded, denoised, error);
    pthread_mutex_unlock(&denoiser->lock);
    return succeeded;
}

/* The padded image whose colour, albedo and normal follow one another in `planes`. */
static NoisyImage image_in(const float *planes, const NoisyImage *image)
{
    size_t floats = padded_floats(image);
    return (NoisyImage){image->width, image->height, planes, planes + floats, planes + 2 * floats};
}

static bool upload(Denoiser *denoiser, const float *planes, size_t bytes, Error *error)
{
    if (denoiser->staging_bytes != bytes) {
        release_staging(denoiser);
        denoiser->staging =
            denoiser->oidnNewBufferWithStorage(denoiser->device, bytes, OIDN_STORAGE_DEVICE);
        denoiser->staging_bytes = bytes;
    }
    if (denoiser->staging) {
        denoiser->oidnWriteBuffer(denoiser->staging, 0, bytes, planes);
    }
    return check(denoiser, error);
}

static bool filter_staged(Denoiser *denoiser, const NoisyImage *image, float *planes, Error *error)
{
    size_t plane_bytes = padded_floats(image) * sizeof(float);
    if (!upload(denoiser, planes, 3 * plane_bytes, error)) {
        return false;
    }
    float *staged = denoiser->oidnGetBufferData(denoiser->staging);
    NoisyImage padded = image_in(staged, image);
    if (!run_filter(denoiser, &padded, staged, error)) {
        return false;
    }
    denoiser->oidnReadBuffer(denoiser->staging, 0, plane_bytes, planes);
    return check(denoiser, error);
}

/* Leaves the result in place of the colour. */
static bool filter_planes(Denoiser *denoiser, const NoisyImage *image, float *planes, Error *error)
{
    NoisyImage padded = image_in(planes, image);
    pthread_mutex_lock(&denoiser->lock);
    bool succeeded = denoiser->is_on_card ? filter_staged(denoiser, image, planes, error)
                                          : run_filter(denoiser, &padded, planes, error);
    pthread_mutex_unlock(&denoiser->lock);
    return succeeded;
}

static void add_margins(const NoisyImage *image, const float *pixels, float *padded)
{
    for (uint32_t y = 0; y < padded_size(image->height); y++) {
        const float *row =
            pixels + 3 * (size_t)mirrored_coordinate(y, image->height) * image->width;
        for (uint32_t x = 0; x < padded_size(image->width); x++) {
            size_t column = mirrored_coordinate(x, image->width);
            padded = mempcpy(padded, row + 3 * column, sizeof(float[3]));
        }
    }
}

static void remove_margins(const NoisyImage *image, const float *padded, float *pixels)
{
    for (size_t y = 0; y < image->height; y++) {
        size_t first = (y + DENOISER_MARGIN) * padded_size(image->width) + DENOISER_MARGIN;
        memcpy(pixels + 3 * y * image->width, padded + 3 * first, sizeof(float[3]) * image->width);
    }
}

bool denoiser_run_from_host(Denoiser *denoiser, const NoisyImage *image, float *denoised,
                            Error *error)
{
    if (!is_denoisable(image->width, image->height)) {
        memmove(denoised, image->color, sizeof(float[3]) * image->width * image->height);
        return true;
    }
    size_t floats = padded_floats(image);
    float *planes = allocate(3 * floats, sizeof(float));
    add_margins(image, image->color, planes);
    add_margins(image, image->albedo, planes + floats);
    add_margins(image, image->normal, planes + 2 * floats);
    bool succeeded = filter_planes(denoiser, image, planes, error);
    remove_margins(image, planes, denoised);
    release(planes);
    return succeeded;
}

void denoiser_close(Denoiser *denoiser)
{
    if (denoiser) {
        release_device(denoiser);
    }
    release(denoiser);
}
