/* Showing a scene's text on a terminal. The thread's locale must have UTF-8 as its encoding. */
#pragma once

#include <stdio.h>

#include "src/diagnostics/source.h"

/* The column, counted in characters from 1, that holds the offset. */
uint32_t excerpt_column(const Source *source, uint32_t offset);

/* Writes the span's first line, and under it a mark, which stands between `color` and `reset`. */
void excerpt_write(FILE *stream, const Source *source, Span span, const char *color,
                   const char *reset);
