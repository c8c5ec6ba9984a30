/* The interface lives in OpenEXR's C++ library, which is loaded here and not linked, so that only
 * the scenes that need it wait for it. */
#include "src/import/image/exr_rgba.h"

#include <ImfCRgbaFile.h>
#include <dlfcn.h>
#include <openexr.h>
#include <stdlib.h>
#include <string.h>

#include "src/base/memory.h"

enum { BAND_ROWS = 256 }; /* the tallest chunk of scan lines, so none is decoded twice */

#define FUNCTIONS(X)          \
    X(ImfOpenInputFile)       \
    X(ImfInputSetFrameBuffer) \
    X(ImfInputReadPixels)     \
    X(ImfCloseInputFile)      \
    X(ImfHalfToFloatArray)

typedef struct {
#define DECLARE(name) __typeof__(name) *(name);
    FUNCTIONS(DECLARE)
#undef DECLARE
} Library;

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
    char *path =
        format_text("%.*s%s", (int)(word - core.dli_fname), core.dli_fname, word + strlen("Core"));
    void *handle = dlopen(path, RTLD_LAZY);
    release(path);
    return handle;
}

/* It stays loaded, since other threads may be using it. */
static bool load(Library *library)
{
    void *handle = open_library();
    bool ok = handle != NULL;
#define FIND(name) ok = ok && (library->name = dlsym(handle, #name));
    FUNCTIONS(FIND)
#undef FIND
    return ok;
}

static bool read_bands(const Library *library, ImfInputFile *file, Texels *texels, int left,
                       int top)
{
    ptrdiff_t width = texels->width;
    int height = (int)texels->height;
    ImfRgba *band = allocate((size_t)width * BAND_ROWS, sizeof *band);
    bool ok = true;
    for (int row = 0; ok && row < height; row += BAND_ROWS) {
        int count = height - row < BAND_ROWS ? height - row : BAND_ROWS;
        /* The library wants the address that pixel (0, 0) would have. */
        ImfRgba *origin = band - left - (top + row) * width;
        ok = library->ImfInputSetFrameBuffer(file, origin, 1, (size_t)width) &&
             library->ImfInputReadPixels(file, top + row, top + row + count - 1);
        library->ImfHalfToFloatArray((int)(4 * width * count), &band->r,
                                     (float *)texels->rgba + 4 * width * row);
    }
    release(band);
    return ok;
}

bool exr_rgba_read(Texels *texels, int left, int top, const char *path, Error *error)
{
    Library library;
    if (!load(&library)) {
        return fail(error, STATUS_MACHINE,
                    "%s: this kind of EXR needs the library libOpenEXR; install OpenEXR", path);
    }
    ImfInputFile *file = library.ImfOpenInputFile(path);
    bool ok = file && read_bands(&library, file, texels, left, top);
    if (file) {
        library.ImfCloseInputFile(file);
    }
    return ok || fail(error, STATUS_BAD_SCENE, "%s: the EXR's pixels are damaged", path);
}
