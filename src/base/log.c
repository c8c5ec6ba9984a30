#include "src/base/log.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "src/base/printable.h"
#include "src/base/runtime.h"

void log_text(LogLevel level, const char *text)
{
    const Log *log = runtime_current().log;
    if (log) {
        log->write(log->user, level, text);
    }
}

bool log_has_color(void)
{
    const Log *log = runtime_current().log;
    return log && log->has_color;
}

/* The line is formatted on the stack, since it may report that memory has run out. */
static void write_line(LogLevel level, const char *label, const char *format, va_list arguments)
{
    char line[sizeof(Error) + 32];
    size_t start = (size_t)snprintf(line, sizeof line, "render: %s", label);
    vsnprintf(line + start, sizeof line - start - 1, format, arguments);
    size_t length = make_printable(line, strlen(line));
    line[length] = '\n';
    line[length + 1] = '\0';
    log_text(level, line);
}

#define DEFINE_LOG(name, level, label)               \
    void name(const char *format, ...)               \
    {                                                \
        va_list arguments;                           \
        va_start(arguments, format);                 \
        write_line(level, label, format, arguments); \
        va_end(arguments);                           \
    }

DEFINE_LOG(log_error, LOG_ERROR, "error: ")
DEFINE_LOG(log_warning, LOG_WARNING, "warning: ")
DEFINE_LOG(log_info, LOG_INFO, "")
DEFINE_LOG(log_verbose, LOG_VERBOSE, "")
