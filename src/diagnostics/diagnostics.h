/* Errors, warnings and notes at their places, in the format that editors know from compilers. Each
 * is one call to the thread's log; a note has the level of the message that it adds to. */
#pragma once

#include <stdarg.h>

#include "src/base/log.h"
#include "src/base/map.h"
#include "src/base/text.h"
#include "src/diagnostics/source.h"

typedef enum { SEVERITY_ERROR, SEVERITY_WARNING, SEVERITY_NOTE } Severity;

/* Set `sources` and `scene_name`, and leave the rest zero. */
typedef struct {
    const Sources *sources;
    const char *scene_name; /* heads a message about the scene as a whole */
    Text text;              /* the message that is being written */
    Span span;              /* of the last error or warning */
    LogLevel level;         /* likewise */
    Map warnings;           /* those shown so far */
    bool muted;             /* the last warning was a repeat, so its notes are too */
} Diagnostics;

void diagnostics_free(Diagnostics *diagnostics);

/* Shows the message, the line, and the calls and includes that led there. */
void report_list(Diagnostics *diagnostics, Severity severity, Place place, const char *format,
                 va_list arguments);

PRINTF_LIKE(3) void error_at(Diagnostics *diagnostics, Place place, const char *format, ...);

/* A note that points at a second place. It is left out if that is the same built node again. */
PRINTF_LIKE(3) void note_at(Diagnostics *diagnostics, Span span, const char *format, ...);

/* A note without the source excerpt. */
PRINTF_LIKE(3) void hint_at(Diagnostics *diagnostics, Span span, const char *format, ...);

/* Adds a note if the span holds what looks like a number with a decimal comma. */
void note_decimal_comma(Diagnostics *diagnostics, Span span);
