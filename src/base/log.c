#include "src/base/log.h"

#include <errno.h>
#include <stdarg.h>
#include <string.h>

static LogLevel current_level = LOG_NORMAL;

void log_set_level(LogLevel level)
{
    current_level = level;
}

LogLevel log_level(void)
{
    return current_level;
}

void write_printable(FILE *stream, const char *text, size_t length)
{
    const unsigned char *bytes = (const unsigned char *)text;
    for (size_t i = 0; i < length; i++) {
        bool is_c0 = (bytes[i] < 0x20 && bytes[i] != '\t') || bytes[i] == 0x7F;
        bool is_c1 = bytes[i] == 0xC2 && i + 1 < length && (bytes[i + 1] & 0xE0) == 0x80;
        fputc(is_c0 || is_c1 ? '?' : bytes[i], stream);
        i += is_c1; /* U+0080 to U+009F take two bytes */
    }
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
