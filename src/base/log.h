/* Messages for the user. They go to the calling thread's log; see runtime.h. */
#pragma once

#include <stdbool.h>

#include "src/base/error.h"

typedef enum { LOG_ERROR, LOG_WARNING, LOG_PRINT, LOG_INFO, LOG_VERBOSE } LogLevel;

/* `write` gets whole lines, from any thread, and must not allocate from the thread's heap. */
typedef struct {
    void (*write)(void *user, LogLevel level, const char *text);
    void *user;
    bool has_color; /* messages may hold a terminal's escape codes */
} Log;

/* Each writes one line, with "render: " in front and anything unprintable replaced. */
PRINTF_LIKE(1) void log_error(const char *format, ...);
PRINTF_LIKE(1) void log_warning(const char *format, ...);
PRINTF_LIKE(1) void log_info(const char *format, ...);
PRINTF_LIKE(1) void log_verbose(const char *format, ...);

/* Writes finished lines as they are, such as a message with its place in a scene. */
void log_text(LogLevel level, const char *text);

bool log_has_color(void);
