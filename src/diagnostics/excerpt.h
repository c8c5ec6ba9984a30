/* Showing a scene's text on a terminal. The thread's locale must have UTF-8 as its encoding. */
#pragma once

#include "src/base/text.h"
#include "src/diagnostics/source.h"

/* Appends the bytes, with '?' for each character that could drive a terminal. */
void text_append_printable(Text *out, const char *bytes, size_t length);

/* The column, counted in characters from 1, that holds the offset. */
uint32_t excerpt_column(const Source *source, uint32_t offset);

/* Writes the span's first line, and under it a mark, which stands between `color` and `reset`. */
void excerpt_write(Text *out, const Source *source, Span span, const char *color,
                   const char *reset);
