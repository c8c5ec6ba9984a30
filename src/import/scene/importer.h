/* What the front ends for other renderers' scenes share. A front end reads its files, makes nodes
 * and places them, all through an Importer.
 *
 *   importer.c  entering a front end, params, names and messages
 *   files.c     finding, reading and including files
 *   draft.c     making nodes
 *
 * The first error is final: every later call does nothing, and gives NULL, so a front end checks
 * importer_failed only where it loops or needs a result. It runs in the C locale, on a stack that
 * holds LIMIT_DEPTH levels of any reasonable recursion. */
#pragma once

#include "src/description/builder/value.h"
#include "src/diagnostics/source.h"
#include "src/import/contents.h"

typedef struct Importer Importer;

/* Translates the scene whose main file is `source`. A span in a source starts at source->base plus
 * the index of its first byte in source->text. */
typedef void FrontEnd(Importer *importer, const Source *source);

/* Messages */

bool importer_failed(const Importer *importer);

/* Shows the error at its place, with the includes that led there. */
PRINTF_LIKE(3) void importer_error(Importer *importer, Span span, const char *format, ...);

/* Reports the error and is false. */
#define importer_fail(importer, span, ...) (importer_error(importer, span, __VA_ARGS__), false)

/* Counts something that is approximated or left out. Each wording becomes one warning, at its first
 * place and with its count, so it should name the kind of thing, not the instance:
 * "the shape 'curve' is left out". */
PRINTF_LIKE(3) void importer_warn(Importer *importer, Span span, const char *format, ...);

/* Files */

/* The path of a file that the scene names, or NULL, with no message. It is looked for beside the
 * main file, beside the file that holds the span, in the folders of importer_add_folder, and in
 * those of -I; and then again as path_search does, for names from Windows. The path lasts as long
 * as the importer. */
const char *importer_find(Importer *importer, const char *name, Span span);

/* `name` is relative to the file that holds the span. */
void importer_add_folder(Importer *importer, const char *name, Span span);

/* Finds and reads a text, gzipped or not, which is not a part of the scene's syntax: a spectrum,
 * say. A file is read once, and is listed among the scene's. */
const Source *importer_read_text(Importer *importer, const char *name, Span span);

/* The same for a file that the scene includes, which also refuses cycles and runaway inclusion.
 * Unless it gives NULL, call importer_end_include when the file has been translated. */
const Source *importer_begin_include(Importer *importer, const char *name, Span span);
void importer_end_include(Importer *importer);

/* Finds and reads a binary file, as it is stored, and lists it among the scene's. It is read once,
 * and lasts as long as the importer. */
const Contents *importer_read_bytes(Importer *importer, const char *name, Span span);

/* Params */

/* The value that -D or a job gives `name`, or else that of an earlier call, or else `fallback`,
 * which may be NULL. Unless it is NULL, it is copied, and is one of the scene's params. */
const char *importer_param(Importer *importer, const char *name, const char *fallback);

/* Nodes */

/* A node that has been begun and not finished. Any number may be open, and one may be abandoned. */
typedef struct {
    Importer *importer;
    struct NodeDraft *node; /* NULL after an error */
    Span span;              /* of the values that are set through this copy */
} Draft;

Draft draft_begin(Importer *importer, NodeType type, Span span);

/* For a value with a place of its own: draft_number(draft_at(sphere, span), PROP_RADIUS, 2). A
 * zeroed span changes nothing. */
static inline Draft draft_at(Draft draft, Span span)
{
    draft.span = span.start ? span : draft.span;
    return draft;
}

/* Each of these copies its value, and replaces any that the property has. draft_number and
 * draft_numbers clamp to a range that includes its ends, and count that with importer_warn. */
void draft_value(Draft draft, Property property, Value value);
void draft_number(Draft draft, Property property, double number);
void draft_numbers(Draft draft, Property property, const double *numbers, size_t count);
void draft_bool(Draft draft, Property property, bool truth);
void draft_string(Draft draft, Property property, const char *text); /* also a choice */
void draft_pixels(Draft draft, Property property, const Pixels *pixels);

static inline void draft_vector(Draft draft, Property property, const double vector[3])
{
    draft_numbers(draft, property, vector, 3);
}

/* Sets the transform, once, from 16 numbers, row by row. On a shape, one that does not turn becomes
 * `scale` and `translate`, and the identity nothing. */
void draft_matrix(Draft draft, const double *matrix);

/* A NULL node leaves the property as it is. */
void draft_node(Draft draft, Property property, const Node *node);

/* A file that is read when the scene is compiled. It is an error if importer_find lacks it. */
void draft_file(Draft draft, Property property, const char *name);

/* `rows` of `columns` packed numbers, for positions, faces, normals, uvs and colors. `kind` is one
 * of the VALUE_..._ARRAY. */
void draft_rows(Draft draft, Property property, ValueKind kind, const void *numbers, size_t rows,
                uint32_t columns);

/* Adds a child to a group or to views. A NULL one is skipped. */
void draft_child(Draft draft, const Node *child);

const Node *draft_finish(Draft draft);

/* Arithmetic on textures, as builder_apply does it. */
const Node *importer_apply(Importer *importer, Operation operation, const Value *operands,
                           Span span);

/* Puts a shape, a light, or the one film, camera or integrator in the scene. NULL is skipped. */
void importer_place(Importer *importer, const Node *node);

/* What the scene calls the node, in any characters, for --convert to keep. The first name counts.
 * It does not set the property `name`. A NULL node is skipped. */
void importer_name(Importer *importer, const Node *node, const char *name);

static inline Value string_value(const char *text)
{
    return (Value){.kind = VALUE_STRING, .count = (uint32_t)strlen(text), .text = text};
}
