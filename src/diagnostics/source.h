/* The texts that make up a scene, and the way back from an offset to a file and line. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#include "src/base/array.h"
#include "src/diagnostics/place.h"

typedef enum {
    SOURCE_FILE,
    SOURCE_STDIN,
    SOURCE_TEXT,       /* given to the library as a part of the scene */
    SOURCE_DEFINITION, /* a -D option */
} SourceKind;

/* In place of a source's index, for a string that a library call gave. */
#define NO_SOURCE UINT32_MAX

typedef struct {
    char *name;   /* as messages show it */
    char *folder; /* where the file names in it are looked for first */
    char *text;   /* terminated, and without its byte order mark */
    uint32_t length;
    uint32_t base;  /* the offset of its first byte */
    uint32_t index; /* among the sources */
    SourceKind kind;
} Source;

/* A zeroed one is empty. A source never moves. */
typedef ARRAY(Source *) Sources;

/* Reads the stream to its end. `path` is NULL for standard input. On failure gives NULL and sets
 * errno, to EFBIG if the text is past the limit. */
const Source *sources_read(Sources *sources, FILE *stream, const char *path);

/* Takes over a file's terminated text, even if it fails, which it does likewise. */
const Source *sources_adopt(Sources *sources, const char *path, char *text, size_t length);

/* Copies text that comes from no file, as if it lay at the path `name`. Fails likewise. */
const Source *sources_add_text(Sources *sources, SourceKind kind, const char *name,
                               const char *text);

/* NULL for offset 0, and for a built node's. */
const Source *sources_find(const Sources *sources, uint32_t offset);

void sources_free(Sources *sources);

static inline const char *source_at(const Source *source, uint32_t offset)
{
    return source->text + (offset - source->base);
}

static inline bool is_line_break(char c)
{
    return c == '\n' || c == '\r';
}

static inline bool is_utf8_continuation(char byte)
{
    return (byte & 0xC0) == 0x80;
}

/* The line, counted from 1, that holds the offset. */
uint32_t source_line_number(const Source *source, uint32_t offset);

/* The offset of that line's first byte. */
uint32_t source_line_start(const Source *source, uint32_t offset);

/* Whether the byte at the offset is a comma right between two digits. */
bool source_has_decimal_comma(const Source *source, uint32_t offset);
