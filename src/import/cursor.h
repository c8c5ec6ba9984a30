/* A cursor over the lines, words and numbers of a text format. Lines end in LF, CRLF or CR, a
 * backslash before the end continues one, and numbers are read alike in every locale. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <string.h>
#include <strings.h>

#include "src/base/error.h"
#include "src/import/contents.h"

typedef struct {
    const Contents *contents;
    const char *at;
    Error *error;
} Cursor;

/* Part of the text; not terminated. */
typedef struct {
    const char *start;
    size_t length;
} Word;

/* The arguments for "%.*s" that quote a word in a message. */
#define QUOTED(word) (int)((word).length < 60 ? (word).length : 60), (word).start

/* Starts after the byte order mark, if there is one. UTF-16 is an error. */
bool cursor_open(Cursor *cursor, const Contents *contents, Error *error);

/* Sets the error, with the file's name and the cursor's line. */
PRINTF_LIKE(2) void cursor_set_error(const Cursor *cursor, const char *format, ...);
#define cursor_fail(cursor, ...) (cursor_set_error(cursor, __VA_ARGS__), false)

/* Sets the error for a word at the cursor that is not `what` the format has there. */
void cursor_set_unexpected(Cursor *cursor, const char *what);
#define cursor_fail_expected(cursor, what) (cursor_set_unexpected(cursor, what), false)

/* Counts from the start, so that reading need not: it is for messages only. */
size_t cursor_line_number(const Cursor *cursor);

/* How far cursor_count_lines has come. It starts zeroed. */
typedef struct {
    size_t offset;
    size_t line_ends;
} LineCounter;

/* The line's number, for a reader that may ask at every line. The cursor must not go back. */
size_t cursor_count_lines(const Cursor *cursor, LineCounter *counter);

/* Calls `read_line` at the start of each line, and skips whatever it leaves of that line. */
bool cursor_read_lines(Cursor *cursor, bool (*read_line)(void *reader), void *reader);

void cursor_next_line(Cursor *cursor);

/* The next word of this line, which is empty at the end or at a comment. */
Word cursor_word(Cursor *cursor);

/* The rest of this line, without the blanks around it. */
Word cursor_rest_of_line(Cursor *cursor);

/* Reads the next word if it is a number, which may be infinite or NaN. */
bool cursor_try_number(Cursor *cursor, double *number);

/* Reads the decimal number at `at`, whatever follows it. Gives its end, or NULL if there is none.
 */
const char *scan_number(const char *at, char decimal_mark, double *number);

/* A terminated copy; the caller releases it. */
char *word_copy(Word word);

/* The rest are inline, since they run for every word of a large mesh. */

/* Whether the word is `name`, in any letter case. */
static inline bool word_is(Word word, const char *name)
{
    return word.length == strlen(name) && strncasecmp(word.start, name, word.length) == 0;
}

static inline bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline bool is_blank(char c)
{
    return c == ' ' || c == '\t';
}

static inline bool is_line_end(char c)
{
    return c == '\n' || c == '\r' || c == '\0';
}

/* Just past the line end, if a continuation starts at the backslash; otherwise NULL. */
const char *past_continuation(const char *backslash);

static inline bool is_word_end(const char *at)
{
    return is_blank(*at) || is_line_end(*at) || (*at == '\\' && past_continuation(at));
}

static inline bool is_number_end(const char *at)
{
    /* A '#' starts a comment, but not in Windows' 1.#INF and 1.#QNAN. */
    return is_word_end(at) || (*at == '#' && at[-1] != '.');
}

static inline void cursor_skip_blanks(Cursor *cursor)
{
    const char *at = cursor->at;
    for (const char *next = at; next; next = *at == '\\' ? past_continuation(at) : NULL) {
        at = next;
        while (is_blank(*at)) {
            at++;
        }
    }
    cursor->at = at;
}

/* Skips blanks, and tells whether the line has more than a comment left. */
static inline bool cursor_line_has_more(Cursor *cursor)
{
    cursor_skip_blanks(cursor);
    return !is_line_end(*cursor->at) && *cursor->at != '#';
}

static inline bool cursor_at_end(const Cursor *cursor)
{
    return cursor->at == cursor->contents->bytes + cursor->contents->size;
}

static inline bool cursor_number(Cursor *cursor, double *number)
{
    return cursor_try_number(cursor, number) || cursor_fail_expected(cursor, "a number");
}
