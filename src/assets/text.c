/* Lines, words and messages of the text formats. Their numbers are in text_number.c. */
#include "src/assets/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "src/base/memory.h"

bool text_open(Text *text, const Contents *contents, Error *error)
{
    *text = (Text){contents, contents->bytes, error};
    if (strncmp(text->at, "\xFF\xFE", 2) == 0 || strncmp(text->at, "\xFE\xFF", 2) == 0) {
        return text_fail(text, "the file is UTF-16 text; save it as UTF-8");
    }
    if (strncmp(text->at, "\xEF\xBB\xBF", 3) == 0) {
        text->at += 3;
    }
    return true;
}

size_t text_line_number(const Text *text)
{
    size_t line = 1;
    for (const char *c = text->contents->bytes; c < text->at; c++) {
        line += *c == '\n' || (*c == '\r' && c[1] != '\n');
    }
    return line;
}

void text_set_error(const Text *text, const char *format, ...)
{
    char message[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    error_set(text->error, STATUS_BAD_SCENE, "%s:%zu: %s", text->contents->path,
              text_line_number(text), message);
}

static bool has_decimal_comma(Word word)
{
    const char *comma = memchr(word.start, ',', word.length);
    return comma && is_digit(comma[1]) && !memchr(word.start, '.', word.length);
}

void text_set_unexpected(Text *text, const char *what)
{
    Word word = text_word(text);
    if (text_at_end(text) && word.length == 0) {
        text_set_error(text, "the file is cut off where %s should be", what);
    } else if (word.length == 0) {
        text_set_error(text, "the line ends where %s should be", what);
    } else if (has_decimal_comma(word)) {
        text_set_error(text, "'%.*s' has a decimal comma; write numbers with a point",
                       QUOTED(word));
    } else {
        text_set_error(text, "expected %s, not '%.*s'%s", what, QUOTED(word),
                       text_at_end(text) ? "; the file may be cut off" : "");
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

void text_next_line(Text *text)
{
    const char *at = text->at;
    while (!is_line_end(*at)) {
        at++;
    }
    text->at = past_line_end(at);
}

bool text_read_lines(Text *text, bool (*read_line)(void *reader), void *reader)
{
    while (*text->at != '\0') {
        if (!read_line(reader)) {
            return false;
        }
        text_next_line(text);
    }
    return text_at_end(text) ||
           text_fail(text, "the file has a zero byte, so it is damaged, binary or UTF-16 text");
}

Word text_word(Text *text)
{
    if (!text_line_has_more(text)) {
        return (Word){text->at, 0};
    }
    const char *start = text->at;
    const char *end = start;
    while (!is_word_end(end)) {
        end++;
    }
    text->at = end;
    return (Word){start, (size_t)(end - start)};
}

Word text_rest_of_line(Text *text)
{
    text_skip_blanks(text);
    Word rest = {text->at, strcspn(text->at, "\r\n")};
    text->at += rest.length;
    while (rest.length > 0 && is_blank(rest.start[rest.length - 1])) {
        rest.length--;
    }
    return rest;
}

bool word_is(Word word, const char *name)
{
    return word.length == strlen(name) && strncasecmp(word.start, name, word.length) == 0;
}

char *word_copy(Word word)
{
    return memcpy(allocate(word.length + 1, 1), word.start, word.length);
}
