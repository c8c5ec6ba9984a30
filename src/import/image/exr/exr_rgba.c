/* The interface lives in OpenEXR's C++ library, which is loaded here and not linked, so that only
 * the scenes that need it wait for it. */
#include "src/import/image/exr/exr_rgba.h"

#include <ImfCRgbaFile.h>
#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <openexr.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include "src/base/memory.h"

enum { BAND_ROWS = 256 }; /* the tallest chunk of scan lines, so none is decoded twice */

#define FUNCTIONS(X)          \
    X(ImfOpenInputFile)       \
    X(ImfInputSetFrameBuffer) \
    X(ImfInputReadPixels)     \
    X(ImfCloseInputFile)      \
    X(ImfHalfToFloatArray)

/* Written once, by load_library. */
static struct {
#define DECLARE(name) __typeof__(name) *(name);
    FUNCTIONS(DECLARE)
#undef DECLARE
    bool is_loaded;
} library;

/* The library is installed beside OpenEXRCore, under the same name and version but for "Core". */
static void *open_library(void)
{
    Dl_info core = {0};
    if (!dladdr((void *)exr_start_read, &core)) {
        return NULL;
    }
    const char *name = strrchr(core.dli_fname, '/');
    const char *word = name ? strstr(name, "Core") : NULL;
    if (!word) {
        return NULL;
    }
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%.*s%s", (int)(word - core.dli_fname), core.dli_fname,
             word + strlen("Core"));
    return dlopen(path, RTLD_LAZY);
}

static void load_library(void)
{
    void *handle = open_library();
    bool ok = handle != NULL;
#define FIND(name) ok = ok && (library.name = dlsym(handle, #name));
    FUNCTIONS(FIND)
#undef FIND
    library.is_loaded = ok;
}

static bool read_bands(ImfInputFile *file, ImfRgba *band, Texels *texels, int left, int top)
{
    ptrdiff_t width = texels->width;
    int height = (int)texels->height;
    bool ok = true;
    for (int row = 0; ok && row < height; row += BAND_ROWS) {
        int count = height - row < BAND_ROWS ? height - row : BAND_ROWS;
        /* The library wants the address that pixel (0, 0) would have. */
        ImfRgba *origin = band - left - (top + row) * width;
        ok = library.ImfInputSetFrameBuffer(file, origin, 1, (size_t)width) &&
             library.ImfInputReadPixels(file, top + row, top + row + count - 1);
        library.ImfHalfToFloatArray((int)(4 * width * count), &band->r,
                                    (float *)texels->rgba + 4 * width * row);
    }
    return ok;
}

/* Past `ulimit -f`, even a write to memory would raise SIGXFSZ. */
static bool write_all(int file, const Contents *contents)
{
    struct rlimit allowed;
    if (getrlimit(RLIMIT_FSIZE, &allowed) == 0 && contents->size > allowed.rlim_cur) {
        errno = EFBIG;
        return false;
    }
    for (size_t done = 0; done < contents->size;) {
        ssize_t count = write(file, contents->bytes + done, contents->size - done);
        if (count < 0) {
            return false;
        }
        done += (size_t)count;
    }
    return true;
}

static bool fail_as_damaged(const Contents *contents, Error *error)
{
    return fail(error, STATUS_BAD_SCENE, "%s: the EXR's pixels are damaged", contents->path);
}

/* The interface opens files only by name, so it gets the name of a copy in memory. */
static ImfInputFile *open_copy(const Contents *contents, Error *error)
{
    int copy = memfd_create("exr", MFD_CLOEXEC);
    char name[32];
    snprintf(name, sizeof name, "/proc/self/fd/%d", copy);
    ImfInputFile *file = NULL;
    if (copy < 0 || !write_all(copy, contents) || access(name, R_OK) != 0) {
        error_set(error, STATUS_MACHINE,
                  "%s: cannot pass this kind of EXR to libOpenEXR through /proc: %s",
                  contents->path, strerror(errno));
    } else {
        file = library.ImfOpenInputFile(name);
        if (!file) {
            fail_as_damaged(contents, error);
        }
    }
    if (copy >= 0) {
        close(copy);
    }
    return file;
}

bool exr_rgba_read(Texels *texels, int left, int top, const Contents *contents, Error *error)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_library);
    if (!library.is_loaded) {
        return fail(error, STATUS_MACHINE,
                    "%s: this kind of EXR needs the library libOpenEXR; install OpenEXR",
                    contents->path);
    }
    /* The band comes first, since running out of memory later would leak the open file. */
    ImfRgba *band = allocate((size_t)texels->width * BAND_ROWS, sizeof *band);
    ImfInputFile *file = open_copy(contents, error);
    bool ok = file != NULL;
    if (file) {
        ok = read_bands(file, band, texels, left, top) || fail_as_damaged(contents, error);
        library.ImfCloseInputFile(file);
    }
    release(band);
    return ok;
}
