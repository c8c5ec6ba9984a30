/* Messages to standard error that have no place in a scene file. */
#pragma once

#include <stddef.h>
#include <stdio.h>

#include "src/base/error.h"

typedef enum { LOG_QUIET, LOG_NORMAL, LOG_VERBOSE } LogLevel;

void log_set_level(LogLevel level);
LogLevel log_level(void);

/* Each writes one line. Errors and warnings are written at every level. */
PRINTF_LIKE(1) void log_error(const char *format, ...);
PRINTF_LIKE(1) void log_warning(const char *format, ...);
PRINTF_LIKE(1) void log_info(const char *format, ...);
PRINTF_LIKE(1) void log_verbose(const char *format, ...);

/* Fails if anything that was printed to standard output has been lost. */
bool flush_standard_output(Error *error);
