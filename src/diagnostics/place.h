/* Where in the scene's text something stands, and how the evaluator got there. */
#pragma once

#include <stdint.h>

/* A run of bytes. All the sources of a document share one range of offsets, so a span also tells
 * its file. Offset 0 belongs to none: a zeroed span stands for the scene as a whole. */
typedef struct {
    uint32_t start;
    uint32_t end;
} Span;

/* One link in a chain of calls and includes, from the innermost outward. */
typedef struct Trace {
    const struct Trace *outer;
    const char *function; /* NULL for an include */
    Span site;
} Trace;

typedef struct {
    Span span;
    const Trace *trace; /* NULL at the top level of the scene's own file */
} Place;
