/* A cursor over the lines, words and numbers of a text format. Lines end in LF, CRLF or CR, a
 * backslash before the end continues one, and numbers are read alike in every locale. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "src/assets/contents.h"
#include "src/base/error.h"

typedef struct {
    const Contents *contents;
    const char *at;
    Error *error;
} Text;

/* Part of the text; not terminated. */
typedef struct {
    const char *start;
    size_t length;
} Word;

/* The arguments for "%.*s" that quote a word in a message. */
#define QUOTED(word) (int)((word).length < 60 ? (word).length : 60), (word).start

/* Starts after the byte order mark, if there is one. UTF-16 is an error. */
bool text_open(Text *text, const Contents *contents, Error *error);

/* Sets the error, with the file's name and the cursor's line. */
PRINTF_LIKE(2) void text_set_error(const Text *text, const char *format, ...);
#define text_fail(text, ...) (text_set_error(text, __VA_ARGS__), false)

/* Sets the error for a word at the cursor that is not `what` the format has there. */
void text_set_unexpected(Text *text, const char *what);
#define text_fail_expected(text, what) (text_set_unexpected(text, what), false)

/* Counts from the start, so that reading need not: it is for messages only. */
size_t text_line_number(const Text *text);

/* Calls `read_line` at the start of each line, and skips whatever it leaves of that line. */
bool text_read_lines(Text *text, bool (*read_line)(void *reader), void *reader);

void text_next_line(Text *text);

/* The next word of this line, which is empty at the end or at a comment. */
Word text_word(Text *text);

/* The rest of this line, without the blanks around it. */
Word text_rest_of_line(Text *text);

/* Reads the next word if it is a number, which may be infinite or NaN. */
bool text_try_number(Text *text, double *number);

/* Whether the word is `name`, in any letter case. */
bool word_is(Word word, const char *name);

/* A terminated copy; release it with free(). */
char *word_copy(Word word);

/* The rest are inline, since they run for every number of a large mesh. */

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

static inline void text_skip_blanks(Text *text)
{
    const char *at = text->at;
    for (const char *next = at; next; next = *at == '\\' ? past_continuation(at) : NULL) {
        at = next;
        while (is_blank(*at)) {
            at++;
        }
    }
    text->at = at;
}

/* Skips blanks, and tells whether the line has more than a comment left. */
static inline bool text_line_has_more(Text *text)
{
    text_skip_blanks(text);
    return !is_line_end(*text->at) && *text->at != '#';
}

static inline bool text_at_end(const Text *text)
{
    return text->at == text->contents->bytes + text->contents->size;
}

static inline bool text_number(Text *text, double *number)
{
    return text_try_number(text, number) || text_fail_expected(text, "a number");
}
