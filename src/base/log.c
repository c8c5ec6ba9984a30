#include "src/base/log.h"

#include <errno.h>
#include <stdarg.h>
#include <string.h>

#include "src/base/printable.h"

static LogLevel current_level = LOG_NORMAL;

void log_set_level(LogLevel level)
{
    current_level = level;
}

LogLevel log_level(void)
{
    return current_level;
}

bool flush_standard_output(Error *error)
{
    return (fflush(stdout) == 0 && !ferror(stdout)) ||
           fail(error, STATUS_MACHINE, "cannot write to standard output: %s", strerror(errno));
}

static void write_line(LogLevel level, const char *label, const char *format, va_list arguments)
{
    if (level > current_level) {
        return;
    }
    char text[sizeof(Error)];
    vsnprintf(text, sizeof text, format, arguments);
    flockfile(stderr);
    fprintf(stderr, "render: %s", label);
    write_printable(stderr, text, strlen(text));
    fputc('\n', stderr);
    funlockfile(stderr);
}

#define DEFINE_LOG(name, level, label)               \
    void name(const char *format, ...)               \
    {                                                \
        va_list arguments;                           \
        va_start(arguments, format);                 \
        write_line(level, label, format, arguments); \
        va_end(arguments);                           \
    }

DEFINE_LOG(log_error, LOG_QUIET, "error: ")
DEFINE_LOG(log_warning, LOG_QUIET, "warning: ")
DEFINE_LOG(log_info, LOG_NORMAL, "")
DEFINE_LOG(log_verbose, LOG_VERBOSE, "")
