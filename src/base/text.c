#include "src/base/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void text_append(Text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);

    array_reserve(text, length + 1);
    va_start(arguments, format);
    vsnprintf(text->items + text->count, length + 1, format, arguments);
    va_end(arguments);
    text->count += length;
}

void text_append_json(Text *text, const char *string)
{
    text_append(text, "\"");
    for (const unsigned char *next = (const unsigned char *)string; *next; next++) {
        if (*next < ' ') {
            text_append(text, "\\u%04x", *next);
        } else {
            text_append(text, "%s%c", strchr("\"\\", *next) ? "\\" : "", *next);
        }
    }
    text_append(text, "\"");
}
