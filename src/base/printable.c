/* Decodes UTF-8 by hand, since mbrtowc would need a locale that a machine may lack. */
#include "src/base/printable.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

typedef struct {
    size_t size; /* in bytes */
    uint32_t code;
} Character;

/* A byte that starts no character is taken for a control character of its own. */
static Character read_character(const char *text, size_t length)
{
    static const Character STRAY_BYTE = {1, 0};
    static const uint32_t MIN_CODE[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
    const unsigned char *bytes = (const unsigned char *)text;
    if (bytes[0] < 0x80) {
        return (Character){1, bytes[0]};
    }
    size_t size = 2 + (bytes[0] >= 0xE0) + (bytes[0] >= 0xF0);
    if (bytes[0] < 0xC0 || bytes[0] >= 0xF8 || size > length) {
        return STRAY_BYTE;
    }
    uint32_t code = bytes[0] & (0x7Fu >> size);
    for (size_t i = 1; i < size; i++) {
        if ((bytes[i] & 0xC0) != 0x80) {
            return STRAY_BYTE;
        }
        code = code << 6 | (bytes[i] & 0x3F);
    }
    bool is_surrogate = code >= 0xD800 && code <= 0xDFFF;
    bool is_valid = code >= MIN_CODE[size] && code <= 0x10FFFF && !is_surrogate;
    return is_valid ? (Character){size, code} : STRAY_BYTE;
}

static bool is_control(uint32_t code)
{
    bool breaks_or_reorders =
        (code >= 0x2028 && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
    return code < ' ' || (code >= 0x7F && code < 0xA0) || breaks_or_reorders;
}

size_t printable_size(const char *text, size_t length)
{
    Character character = read_character(text, length);
    return is_control(character.code) ? 0 : character.size;
}

/* Standard error has no buffer, so the text goes out in runs, not by the character. */
void write_printable(FILE *stream, const char *text, size_t length)
{
    size_t written = 0;
    for (size_t at = 0; at < length;) {
        Character character = read_character(text + at, length - at);
        if (is_control(character.code) && character.code != '\t') {
            fwrite(text + written, 1, at - written, stream);
            fputc('?', stream);
            written = at + character.size;
        }
        at += character.size;
    }
    fwrite(text + written, 1, length - written, stream);
}

size_t make_printable(char *text, size_t length)
{
    size_t kept = 0;
    for (size_t at = 0; at < length;) {
        Character character = read_character(text + at, length - at);
        if (is_control(character.code) && character.code != '\t') {
            text[kept++] = '?';
        } else {
            memmove(text + kept, text + at, character.size);
            kept += character.size;
        }
        at += character.size;
    }
    return kept;
}
