/* Errors, warnings and notes at their places, in the format that editors know from compilers. */
#pragma once

#include <locale.h>
#include <stdarg.h>
#include <stdio.h>

#include "src/base/error.h"
#include "src/base/map.h"
#include "src/diagnostics/source.h"

typedef enum { SEVERITY_ERROR, SEVERITY_WARNING, SEVERITY_NOTE } Severity;

typedef struct {
    FILE *stream;
    const Sources *sources;
    locale_t locale; /* UTF-8 text and decimal points, whatever the user's locale is */
    bool color;
    Map warnings; /* those shown so far */
    bool muted;   /* the last warning was a repeat, so its notes are too */
} Diagnostics;

void diagnostics_init(Diagnostics *diagnostics, FILE *stream, const Sources *sources);
void diagnostics_free(Diagnostics *diagnostics);

/* Shows the message, the line, and the calls and includes that led there. */
void report_list(Diagnostics *diagnostics, Severity severity, Place place, const char *format,
                 va_list arguments);

PRINTF_LIKE(3) void error_at(Diagnostics *diagnostics, Place place, const char *format, ...);
PRINTF_LIKE(3) void note_at(Diagnostics *diagnostics, Span span, const char *format, ...);

/* A note that needs no second look at the line. */
PRINTF_LIKE(3) void hint_at(Diagnostics *diagnostics, Span span, const char *format, ...);
