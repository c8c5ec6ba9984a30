/* Source locations: where something stands in a scene, and the calls and includes that led there.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* A run of bytes. All the sources of a scene share one range of offsets, so a span also tells
 * its file. Offset 0 belongs to none: a zeroed span stands for the scene as a whole. */
typedef struct {
    uint32_t start;
    uint32_t end;
} Span;

/* A node that a library call made stands in no text, so messages name it by its number and type.
 * Its span holds those two, with a start that lies above the offsets of every source. */
#define FIRST_BUILT_OFFSET 0x80000000u

static inline Span built_node_span(uint32_t number, uint32_t type)
{
    return (Span){FIRST_BUILT_OFFSET + number, type};
}

static inline bool is_built_offset(uint32_t offset)
{
    return offset >= FIRST_BUILT_OFFSET;
}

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
