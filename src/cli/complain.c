#include "src/cli/complain.h"

#include <render.h>
#include <stdarg.h>

bool complain(const char *format, ...)
{
    char text[4096];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    render_make_printable(text);
    fprintf(stderr, "render: error: %s\n", text);
    return false;
}
