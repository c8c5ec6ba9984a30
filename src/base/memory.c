#include "src/base/memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static void *checked(void *memory)
{
    if (!memory) {
        fputs("render: error: out of memory\n", stderr);
        exit(STATUS_MACHINE);
    }
    return memory;
}

void *allocate(size_t count, size_t item_size)
{
    return checked(calloc(count ? count : 1, item_size));
}

void *reallocate(void *items, size_t count, size_t item_size)
{
    return checked(reallocarray(items, count ? count : 1, item_size));
}

char *format_text(const char *format, ...)
{
    char *text = NULL;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return checked(length < 0 ? NULL : text);
}
