/* Reads a file through zlib, which passes one that is not gzipped straight through. */
#include "src/import/contents.h"

#include <errno.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "src/base/memory.h"

#define GZIP_MAGIC "\x1F\x8B"

enum {
    ZLIB_BUFFER_BYTES = 128 << 10,
    MOST_BYTES_A_CALL = 1 << 30, /* gzread counts in an int */
    HUGE_PAGE_BYTES = 2 << 20,
    USUAL_EXPANSION = 6, /* of a gzipped mesh */
    ABSURD_EXPANSION = 100,
    ENOUGH_TO_JUDGE_BYTES = 128 << 20,
};

/* Touching fresh memory 4 KB at a time costs as much as reading the file into it. */
static void ask_for_huge_pages(char *bytes, size_t size)
{
    size_t into_page = (uintptr_t)bytes % (size_t)sysconf(_SC_PAGESIZE);
    if (size >= HUGE_PAGE_BYTES) {
        madvise(bytes - into_page, into_page + size, MADV_HUGEPAGE);
    }
}

/* A gzip that has begun by unpacking far better than any mesh does is taken to go on so, which
 * saves filling the memory to find out. */
static double likely_final_size(const Contents *contents, gzFile file, size_t file_size)
{
    double size = (double)contents->size;
    if (contents->size < ENOUGH_TO_JUDGE_BYTES || file_size == 0) { /* a pipe has no size */
        return size;
    }
    double expansion = size / (double)gzoffset(file);
    return expansion > ABSURD_EXPANSION ? expansion * (double)file_size : size;
}

/* A small gzip can unpack to any size, so running out is the file's fault. What is made of the
 * bytes needs room too, hence the half. */
static bool grow(Contents *contents, size_t capacity, double final_size, Error *error)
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

/* From 1.3.2 on, zlib passes a file straight through unless four bytes of its header are right. */
static int stream_code(const Contents *contents, gzFile file)
{
    int code = Z_OK;
    gzerror(file, &code);
    if (code == Z_OK && gzdirect(file) && strncmp(contents->bytes, GZIP_MAGIC, 2) == 0) {
        return contents->size < 4 ? Z_BUF_ERROR : Z_DATA_ERROR;
    }
    return code;
}

static bool check_stream(const Contents *contents, gzFile file, Error *error)
{
    int code = stream_code(contents, file);
    if (code == Z_ERRNO) {
        return fail(error, STATUS_BAD_SCENE, "cannot read %s: %s", contents->path, strerror(errno));
    }
    if (code != Z_OK) {
        return fail(error, STATUS_BAD_SCENE, "%s: byte %lld: the gzip data is %s", contents->path,
                    (long long)gzoffset(file), code == Z_BUF_ERROR ? "cut off" : "damaged");
    }
    return true;
}

static bool read_stream(Contents *contents, gzFile file, size_t file_size, Error *error)
{
    size_t expected = file_size * (gzdirect(file) ? 1 : USUAL_EXPANSION);
    for (size_t capacity = expected + ZLIB_BUFFER_BYTES;; capacity += capacity / 2) {
        if (!grow(contents, capacity, likely_final_size(contents, file, file_size), error)) {
            return false;
        }
        while (contents->size < capacity) {
            size_t room = capacity - contents->size;
            int wanted = room < MOST_BYTES_A_CALL ? (int)room : MOST_BYTES_A_CALL;
            int got = gzread(file, contents->bytes + contents->size, wanted);
            contents->size += got > 0 ? (size_t)got : 0;
            contents->bytes[contents->size] = '\0';
            /* After every read, since from zlib 1.3.2 on the next one clears the error. */
            if (!check_stream(contents, file, error)) {
                return false;
            }
            if (got < wanted) {
                return true;
            }
        }
    }
}

bool contents_read(Contents *contents, const char *path, Error *error)
{
    *contents = (Contents){.path = path};
    struct stat status;
    gzFile file = stat(path, &status) == 0 ? gzopen(path, "rbe") : NULL;
    if (!file) {
        return fail(error, STATUS_BAD_SCENE, "cannot read %s: %s", path, strerror(errno));
    }
    gzbuffer(file, ZLIB_BUFFER_BYTES);
    bool ok = read_stream(contents, file, (size_t)status.st_size, error);
    gzclose(file);
    if (!ok) {
        contents_free(contents);
    }
    return ok;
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
