#include "src/base/text.h"

#include <stdarg.h>
#include <stdio.h>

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
