#include "src/import/contents.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

#include "src/base/memory.h"
#include "src/base/runtime.h"
#include "src/import/file_hash.h"
#include "src/import/gzip.h"

enum { MIN_CAPACITY = 128 << 10 };

/* A small gzip can expand to any size, so a lack of memory here is an error in the file. The limit
 * is half the memory, since the decoded asset needs room too. */
bool contents_reserve(Contents *contents, size_t capacity, double final_size, Error *error)
{
    bool may_fit = 2 * final_size < (double)memory_capacity();
    char *bytes = may_fit ? try_reallocate(contents->bytes, capacity + 1, 1) : NULL;
    if (!bytes) {
        return fail(error, STATUS_BAD_SCENE, "%s: the contents are too large for the memory",
                    contents->path);
    }
    ask_for_huge_pages(bytes, capacity + 1);
    contents->bytes = bytes;
    return true;
}

static bool fail_to_read(const Contents *contents, Error *error)
{
    return fail(error, STATUS_BAD_SCENE, "cannot read %s: %s", contents->path, strerror(errno));
}

static bool has_deadline(void)
{
    return runtime_current().deadline > 0;
}

/* A pipe's writer may never come, and must not keep a job past its deadline. */
static void await_bytes(int file)
{
    enum { MILLISECONDS = 100 };
    struct pollfd source = {.fd = file, .events = POLLIN};
    while (has_deadline() && poll(&source, 1, MILLISECONDS) == 0) {
        check_deadline();
    }
    check_deadline();
}

static bool read_to_end(Contents *contents, int file, Error *error)
{
    for (size_t capacity = MIN_CAPACITY;; capacity += capacity / 2) {
        if (!contents_reserve(contents, capacity, (double)contents->size, error)) {
            return false;
        }
        while (contents->size < capacity) {
            await_bytes(file);
            ssize_t got = TEMP_FAILURE_RETRY(
                read(file, contents->bytes + contents->size, capacity - contents->size));
            if (got <= 0) {
                return got == 0 || fail_to_read(contents, error);
            }
            contents->size += (size_t)got;
        }
    }
}

static bool read_file(Contents *contents, int file, Error *error)
{
    struct stat status;
    if (fstat(file, &status) != 0) {
        return fail_to_read(contents, error);
    }
    contents->stamp = file_stamp(&status);
    size_t size = contents->stamp.kind == FILE_REGULAR ? contents->stamp.size : 0;
    if (!contents_reserve(contents, size, 0, error)) {
        return false;
    }
    if (size > 0 && file_hash_read(file, contents->bytes, size, &contents->hash)) {
        contents->size = size;
        return true;
    }
    /* The size is unknown, as a pipe's is, or the file has shrunk since the stamp. */
    if (!read_to_end(contents, file, error)) {
        return false;
    }
    if (contents->stamp.kind == FILE_REGULAR) {
        contents->hash = file_hash(contents->bytes, contents->size);
    }
    return true;
}

/* A clone made without Git LFS has a few lines of text in the place of each large file. */
static bool check_is_no_pointer(const Contents *contents, Error *error)
{
    const char *start = "version https://git-lfs";
    return strncmp(contents->bytes, start, strlen(start)) != 0 ||
           fail(error, STATUS_BAD_SCENE, "%s: this is a Git LFS pointer; run 'git lfs pull'",
                contents->path);
}

static void close_file(void *file)
{
    close(*(int *)file);
}

bool contents_read_raw(Contents *contents, const char *path, Error *error)
{
    *contents = (Contents){.path = path};
    int file = open(path, O_RDONLY | O_CLOEXEC | (has_deadline() ? O_NONBLOCK : 0));
    if (file < 0) {
        return fail_to_read(contents, error);
    }
    Cleanup cleanup;
    cleanup_push(&cleanup, close_file, &file);
    bool ok = read_file(contents, file, error);
    cleanup_pop(&cleanup);
    if (ok) {
        contents->bytes[contents->size] = '\0';
        ok = check_is_no_pointer(contents, error);
    }
    if (!ok) {
        contents_free(contents);
    }
    return ok;
}

bool contents_read(Contents *contents, const char *path, Error *error)
{
    if (!contents_read_raw(contents, path, error)) {
        return false;
    }
    if (!gzip_has_magic(contents->bytes, contents->size)) {
        return true;
    }
    Contents raw = *contents;
    contents->bytes = NULL;
    contents->size = 0;
    bool ok = gzip_decompress(contents, raw.bytes, raw.size, error);
    contents_free(&raw);
    if (!ok) {
        contents_free(contents);
    }
    return ok;
}

void contents_add_record(const Contents *contents, FileRecords *records)
{
    FileRecord record = {format_text("%s", contents->path), contents->stamp, contents->hash};
    array_push(records, record);
}

void contents_set_error(const Contents *contents, size_t offset, Error *error, const char *format,
                        ...)
{
    char message[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    error_set(error, STATUS_BAD_SCENE, "%s: byte %zu: %s", contents->path, offset, message);
}

void contents_free(Contents *contents)
{
    release(contents->bytes);
    *contents = (Contents){0};
}
