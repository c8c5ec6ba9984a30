/* Lines, words and messages of the text formats. Their numbers are in cursor_number.c. */
#include "src/import/cursor.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "src/base/memory.h"

bool cursor_open(Cursor *cursor, const Contents *contents, Error *error)
{
    *cursor = (Cursor){contents, contents->bytes, error};
    if (strncmp(cursor->at, "\xFF\xFE", 2) == 0 || strncmp(cursor->at, "\xFE\xFF", 2) == 0) {
        return cursor_fail(cursor, "the file is UTF-16 text; save it as UTF-8");
    }
    if (strncmp(cursor->at, "\xEF\xBB\xBF", 3) == 0) {
        cursor->at += 3;
    }
    return true;
}

size_t cursor_count_lines(const Cursor *cursor, LineCounter *counter)
{
    for (const char *c = cursor->contents->bytes + counter->offset; c < cursor->at; c++) {
        counter->line_ends += *c == '\n' || (*c == '\r' && c[1] != '\n');
        counter->offset++;
    }
    return counter->line_ends + 1;
}

size_t cursor_line_number(const Cursor *cursor)
{
    return cursor_count_lines(cursor, &(LineCounter){0});
}

void cursor_set_error(const Cursor *cursor, const char *format, ...)
{
    char message[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    error_set(cursor->error, STATUS_BAD_SCENE, "%s:%zu: %s", cursor->contents->path,
              cursor_line_number(cursor), message);
}

static bool has_decimal_comma(Word word)
{
    const char *comma = memchr(word.start, ',', word.length);
    return comma && is_digit(comma[1]) && !memchr(word.start, '.', word.length);
}

void cursor_set_unexpected(Cursor *cursor, const char *what)
{
    Word word = cursor_word(cursor);
    if (cursor_at_end(cursor) && word.length == 0) {
        cursor_set_error(cursor, "the file is cut off where %s should be", what);
    } else if (word.length == 0) {
        cursor_set_error(cursor, "the line ends where %s should be", what);
    } else if (has_decimal_comma(word)) {
        cursor_set_error(cursor, "'%.*s' has a decimal comma; write numbers with a point",
                         QUOTED(word));
    } else {
        cursor_set_error(cursor, "expected %s, not '%.*s'%s", what, QUOTED(word),
                         cursor_at_end(cursor) ? "; the file may be cut off" : "");
    }
}

static const char *past_line_end(const char *at)
{
    at += *at == '\r';
    return at + (*at == '\n');
}

const char *past_continuation(const char *backslash)
{
    const char *at = backslash + 1;
    while (is_blank(*at)) {
        at++;
    }
    return is_line_end(*at) ? past_line_end(at) : NULL;
}

void cursor_next_line(Cursor *cursor)
{
    const char *at = cursor->at;
    while (!is_line_end(*at)) {
        at++;
    }
    cursor->at = past_line_end(at);
}

/* Some programs write their string's terminator after the last line, and ZBrush a line end after
 * that. Any more zeros are the mark of a download that stopped. */
static bool is_at_terminator(const Cursor *cursor)
{
    const Contents *contents = cursor->contents;
    const char *rest = cursor->at + 1;
    return cursor->at > contents->bytes && is_line_end(cursor->at[-1]) &&
           rest + strspn(rest, "\r\n") == contents->bytes + contents->size;
}

bool cursor_read_lines(Cursor *cursor, bool (*read_line)(void *reader), void *reader)
{
    while (*cursor->at != '\0') {
        if (!read_line(reader)) {
            return false;
        }
        cursor_next_line(cursor);
    }
    return cursor_at_end(cursor) || is_at_terminator(cursor) ||
           cursor_fail(cursor, "the file has a zero byte, so it is damaged, binary or UTF-16 text");
}

Word cursor_word(Cursor *cursor)
{
    if (!cursor_line_has_more(cursor)) {
        return (Word){cursor->at, 0};
    }
    const char *start = cursor->at;
    const char *end = start;
    while (!is_word_end(end)) {
        end++;
    }
    cursor->at = end;
    return (Word){start, (size_t)(end - start)};
}

Word cursor_rest_of_line(Cursor *cursor)
{
    cursor_skip_blanks(cursor);
    Word rest = {cursor->at, strcspn(cursor->at, "\r\n")};
    cursor->at += rest.length;
    while (rest.length > 0 && is_blank(rest.start[rest.length - 1])) {
        rest.length--;
    }
    return rest;
}

char *word_copy(Word word)
{
    return memcpy(allocate(word.length + 1, 1), word.start, word.length);
}
