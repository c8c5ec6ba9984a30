#include "src/import/3mf/archive.h"

#include <ctype.h>
#include <zip.h>

#include "src/base/map.h"
#include "src/base/path.h"
#include "src/base/runtime.h"
#include "src/base/shared_library.h"

enum { FIRST_CAPACITY = 64 << 10 };

#define FUNCTIONS(X)            \
    X(zip_discard)              \
    X(zip_fclose)               \
    X(zip_file_strerror)        \
    X(zip_fopen_index)          \
    X(zip_fread)                \
    X(zip_get_name)             \
    X(zip_get_num_entries)      \
    X(zip_open_from_source)     \
    X(zip_source_buffer_create) \
    X(zip_source_free)          \
    X(zip_strerror)

struct Archive {
    struct {
        FUNCTIONS(SHARED_POINTER)
    } libzip;
    zip_t *handle;
    zip_file_t *open_file; /* or NULL */
    Map entry_by_key;
};

static char *key_of(const char *name)
{
    size_t length = 0;
    char *key = percent_decode(name + strspn(name, "/\\"), &length);
    for (size_t i = 0; i < length; i++) {
        key[i] = (char)(key[i] == '\\' ? '/' : tolower((unsigned char)key[i]));
    }
    return key;
}

const char *archive_entry_name(const Archive *archive, uint32_t entry)
{
    const char *name = archive->libzip.zip_get_name(archive->handle, entry, ZIP_FL_ENC_RAW);
    return name ? name : "";
}

bool archive_find(const Archive *archive, const char *name, uint32_t *entry)
{
    char *key = key_of(name);
    bool found = map_find(&archive->entry_by_key, key, strlen(key), entry);
    release(key);
    return found;
}

static void index_entries(Archive *archive)
{
    zip_int64_t count = archive->libzip.zip_get_num_entries(archive->handle, 0);
    for (uint32_t entry = 0; entry < count; entry++) {
        char *key = key_of(archive_entry_name(archive, entry));
        map_put(&archive->entry_by_key, key, strlen(key), entry);
        release(key);
    }
}

static void close_file(Archive *archive)
{
    if (archive->open_file) {
        archive->libzip.zip_fclose(archive->open_file);
    }
    archive->open_file = NULL;
}

static void close_archive(void *argument)
{
    Archive *archive = argument;
    close_file(archive);
    archive->libzip.zip_discard(archive->handle);
    map_free(&archive->entry_by_key);
}

bool archive_read(const Contents *contents, bool (*use)(Archive *archive, void *argument),
                  void *argument, Error *error)
{
    static const char *const names[] = {FUNCTIONS(SHARED_NAME) NULL};
    static const SharedLibrary libzip = {ZIP_SONAME, "a 3MF file", "libzip", names};
    Archive archive = {0};
    if (!shared_library_load(&libzip, &archive.libzip, contents->path, error)) {
        return false;
    }
    zip_source_t *source =
        archive.libzip.zip_source_buffer_create(contents->bytes, contents->size, 0, NULL);
    archive.handle = archive.libzip.zip_open_from_source(source, ZIP_RDONLY, NULL);
    if (!archive.handle) {
        archive.libzip.zip_source_free(source);
        return contents_fail(contents, contents->size, error,
                             "the file is cut off, or is not the ZIP archive that a 3MF is");
    }
    Cleanup cleanup;
    cleanup_push(&cleanup, close_archive, &archive);
    index_entries(&archive);
    bool ok = use(&archive, argument);
    cleanup_pop(&cleanup);
    return ok;
}

/* The memory grows with what is inflated, not by the size that the archive claims. */
bool archive_extract(Archive *archive, uint32_t entry, Contents *file, Error *error)
{
    close_file(archive);
    archive->open_file = archive->libzip.zip_fopen_index(archive->handle, entry, 0);
    if (!archive->open_file) {
        return fail(error, STATUS_BAD_SCENE, "%s: cannot be extracted: %s", file->path,
                    archive->libzip.zip_strerror(archive->handle));
    }
    for (zip_int64_t count = 1; count > 0; file->size += (size_t)count) {
        size_t capacity = 2 * file->size + FIRST_CAPACITY;
        if (!contents_reserve(file, capacity, (double)capacity, error)) {
            return false;
        }
        count = archive->libzip.zip_fread(archive->open_file, file->bytes + file->size,
                                          capacity - file->size);
        if (count < 0) {
            return contents_fail(file, file->size, error, "the compressed data is damaged: %s",
                                 archive->libzip.zip_file_strerror(archive->open_file));
        }
    }
    file->bytes[file->size] = '\0';
    return true;
}
