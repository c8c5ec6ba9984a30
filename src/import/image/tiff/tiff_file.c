#include "src/import/image/tiff/tiff_file.h"

#include "src/base/runtime.h"

static const SharedLibrary LIBRARY = {TIFF_SONAME, "a TIFF image", "libtiff 4.5 or later",
                                      (const char *const[]){TIFF_FUNCTIONS(SHARED_NAME) NULL}};

/* What libtiff may allocate at once: this, and as much as the file could unpack to. */
enum { ALWAYS_ALLOWED_BYTES = 256 << 20, BEST_RATIO = 4096 };

static tmsize_t read_bytes(thandle_t handle, void *buffer, tmsize_t wanted)
{
    TiffFile *file = handle;
    Bytes rest = bytes_from(bytes_of(file->contents), file->position);
    size_t size = (size_t)wanted < rest.size ? (size_t)wanted : rest.size;
    if (size > 0) {
        memcpy(buffer, rest.start, size);
    }
    file->position += size;
    return (tmsize_t)size;
}

static toff_t count_bytes(thandle_t handle)
{
    const TiffFile *file = handle;
    return file->contents->size;
}

static toff_t seek(thandle_t handle, toff_t offset, int origin)
{
    TiffFile *file = handle;
    file->position = offset + (origin == SEEK_CUR   ? file->position
                               : origin == SEEK_END ? count_bytes(handle)
                                                    : 0);
    return file->position;
}

static tmsize_t write_nothing(thandle_t handle, void *buffer, tmsize_t size)
{
    (void)handle;
    (void)buffer;
    (void)size;
    return -1;
}

static int close_nothing(thandle_t handle)
{
    (void)handle;
    return 0;
}

/* `user` is the file for an error, and NULL for a warning. Giving 1 keeps libtiff from printing. */
__attribute__((format(printf, 4, 0))) static int
keep_complaint(TIFF *tiff, void *user, const char *module, const char *format, va_list arguments)
{
    (void)tiff;
    (void)module;
    TiffFile *file = user;
    if (file) {
        vsnprintf(file->complaint, sizeof file->complaint, format, arguments);
    }
    return 1;
}

bool tiff_open(TiffFile *file, const Contents *contents, Error *error)
{
    *file = (TiffFile){.contents = contents, .complaint = "its data ends too soon"};
    if (!shared_library_load(&LIBRARY, file, contents->path, error)) {
        return false;
    }
    TIFFOpenOptions *options = file->TIFFOpenOptionsAlloc();
    if (!options) {
        out_of_memory();
    }
    file->TIFFOpenOptionsSetErrorHandlerExtR(options, keep_complaint, file);
    file->TIFFOpenOptionsSetWarningHandlerExtR(options, keep_complaint, NULL);
    file->TIFFOpenOptionsSetMaxSingleMemAlloc(
        options, (tmsize_t)(ALWAYS_ALLOWED_BYTES + BEST_RATIO * contents->size));
    file->tiff = file->TIFFClientOpenExt("TIFF", "rm", file, read_bytes, write_nothing, seek,
                                         close_nothing, count_bytes, NULL, NULL, options);
    file->TIFFOpenOptionsFree(options);
    uint64_t offset = file->position < contents->size ? file->position : contents->size;
    return file->tiff || tiff_fail(file, offset, error);
}

void tiff_close(void *argument)
{
    const TiffFile *file = argument;
    file->TIFFClose(file->tiff);
}

uint16_t tiff_short(const TiffFile *file, uint32_t tag)
{
    uint16_t value = 0;
    file->TIFFGetFieldDefaulted(file->tiff, tag, &value);
    return value;
}

uint32_t tiff_long(const TiffFile *file, uint32_t tag)
{
    uint32_t value = 0;
    file->TIFFGetFieldDefaulted(file->tiff, tag, &value);
    return value;
}

bool tiff_fail(const TiffFile *file, uint64_t offset, Error *error)
{
    return contents_fail(file->contents, offset, error, "the TIFF is cut off or damaged (%s)",
                         file->complaint);
}
