#include "src/job/list/lines.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "src/base/runtime.h"

enum { READ_BYTES = 64 << 10, MAX_LINE_MIB = 256 };

static bool cannot_read(const Lines *lines, const char *reason, Error *error)
{
    return fail(error, STATUS_BAD_SCENE, "cannot read '%s': %s", lines->name, reason);
}

bool lines_open(Lines *lines, const char *path, Error *error)
{
    bool is_stdin = strcmp(path, "-") == 0;
    *lines = (Lines){.name = is_stdin ? "<stdin>" : path,
                     .descriptor = is_stdin ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                            : open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC)};
    if (lines->descriptor < 0) {
        return cannot_read(lines, strerror(errno), error);
    }
    struct stat status;
    lines->is_regular =
        !is_stdin && fstat(lines->descriptor, &status) == 0 && S_ISREG(status.st_mode);
    return true;
}

static void drop_used_bytes(Lines *lines)
{
    Text *buffer = &lines->buffer;
    if (lines->start > 0) {
        buffer->count -= lines->start;
        memmove(buffer->items, buffer->items + lines->start, buffer->count);
        lines->scanned -= lines->start;
        lines->start = 0;
    }
}

static bool starts_as_utf16(const Lines *lines)
{
    const char *bytes = lines->buffer.items;
    return lines->number == 0 && lines->buffer.count >= 2 &&
           (memcmp(bytes, "\xFF\xFE", 2) == 0 || memcmp(bytes, "\xFE\xFF", 2) == 0);
}

bool lines_read(Lines *lines, Error *error)
{
    Text *buffer = &lines->buffer;
    drop_used_bytes(lines);
    if (buffer->count > (size_t)MAX_LINE_MIB << 20) {
        return fail(error, STATUS_BAD_SCENE, "%s:%ju: this line is past the limit of %d MiB",
                    lines->name, (uintmax_t)lines->number + 1, MAX_LINE_MIB);
    }
    array_reserve(buffer, READ_BYTES);
    ssize_t size = read(lines->descriptor, buffer->items + buffer->count, READ_BYTES);
    if (size < 0) {
        return errno == EAGAIN || errno == EINTR || cannot_read(lines, strerror(errno), error);
    }
    buffer->count += (size_t)size;
    lines->has_ended = size == 0;
    return !starts_as_utf16(lines) ||
           cannot_read(lines, "the file is UTF-16 text; save it as UTF-8", error);
}

/* A CR ends its line at once, so that a job does not wait to see whether an LF follows. */
static bool next_line(Lines *lines, Line *line)
{
    const char *bytes = lines->buffer.items;
    size_t size = lines->buffer.count;
    if (lines->follows_cr && lines->start < size) {
        lines->start += bytes[lines->start] == '\n';
        lines->scanned = lines->start;
        lines->follows_cr = false;
    }
    size_t end = lines->scanned;
    while (end < size && bytes[end] != '\n' && bytes[end] != '\r') {
        end++;
    }
    lines->scanned = end;
    if (end == size && (!lines->has_ended || end == lines->start)) {
        return false;
    }
    *line = (Line){bytes + lines->start, end - lines->start, ++lines->number};
    lines->follows_cr = end < size && bytes[end] == '\r';
    lines->start = lines->scanned = end < size ? end + 1 : end;
    return true;
}

/* Lists that were joined by `cat` have a byte order mark at the start of each. */
static void trim_start(Line *line)
{
    static const char BYTE_ORDER_MARK[] = "\xEF\xBB\xBF";
    size_t skipped = line->length >= 3 && memcmp(line->text, BYTE_ORDER_MARK, 3) == 0 ? 3 : 0;
    while (skipped < line->length && (line->text[skipped] == ' ' || line->text[skipped] == '\t')) {
        skipped++;
    }
    line->text += skipped;
    line->length -= skipped;
}

bool lines_next(Lines *lines, Line *line)
{
    while (next_line(lines, line)) {
        trim_start(line);
        if (line->length > 0) {
            return true;
        }
    }
    return false;
}

void lines_close(Lines *lines)
{
    close(lines->descriptor);
    array_free(&lines->buffer);
}

static void close_lines(void *lines)
{
    lines_close(lines);
}

bool lines_count(const char *path, uint64_t *count, Error *error)
{
    Lines lines;
    if (!lines_open(&lines, path, error)) {
        return false;
    }
    Cleanup cleanup;
    cleanup_push(&cleanup, close_lines, &lines);
    bool is_read = true;
    *count = 0;
    while (is_read && !lines.has_ended) {
        is_read = lines_read(&lines, error);
        for (Line line; lines_next(&lines, &line);) {
            ++*count;
        }
    }
    cleanup_pop(&cleanup);
    return is_read;
}
