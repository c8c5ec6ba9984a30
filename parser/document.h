/* The way into the scene language: text in, checked nodes out.
 *
 * A document is opened once and evaluated once a frame. A fault that has a place in the text is
 * shown there, and leaves the error's message empty. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

#include "src/base/error.h"
#include "src/description/node.h"

typedef struct Document Document;

/* The strings and arrays must outlive the document. */
typedef struct {
    const char *path; /* "-" is standard input */
    const char *const *include_folders;
    size_t include_folder_count;
    const char *const *definitions; /* each "name=value", as given to -D */
    size_t definition_count;
    FILE *diagnostics; /* also takes what the scene prints; NULL is standard error */
} DocumentOptions;

typedef struct {
    const char *name;
    const char *value; /* as it would be given to -D */
} DocumentParam;

/* Reads and parses the scene's own file. NULL on failure. */
Document *document_open(const DocumentOptions *options, Error *error);

/* Frees the last evaluation, and all that the functions below gave out. An included file is read
 * and parsed only the first time that it is met. */
bool document_evaluate(Document *document, int frame, Error *error);

/* Accepts NULL. */
void document_close(Document *document);

/* The shapes, groups, instances and lights at the top level, in order. */
NodeList document_nodes(const Document *document);

/* Whether the last evaluation used `frame`. If not, every frame has the same nodes. */
bool document_reads_frame(const Document *document);

/* Never NULL: a scene that has none gets a node with nothing set. */
const Node *document_film(const Document *document);
const Node *document_integrator(const Document *document);

/* NULL if the scene has none. It is placed exactly once: either it is the child of a group that
 * document_nodes leads to, or it stands at the top level. */
const Node *document_camera(const Document *document);

/* The files that the last evaluation ran, each once, the scene's own first. Standard input is not
 * among them. The strings last as long as the document. */
const char *const *document_files(const Document *document, size_t *count);

/* In the order of their declarations. */
const DocumentParam *document_params(const Document *document, size_t *count);

/* Shows the message at its place, sets the error to STATUS_BAD_SCENE with no message, and returns
 * false. A zeroed place stands for the scene as a whole. */
PRINTF_LIKE(4)
bool document_error(Document *document, Error *error, Place place, const char *format, ...);

/* The same words at the same place are shown only once, however many loops or frames repeat them.
 */
PRINTF_LIKE(3) void document_warning(Document *document, Place place, const char *format, ...);

/* Adds to the last error or warning. */
PRINTF_LIKE(3) void document_note(Document *document, Place place, const char *format, ...);

/* The path of the file that a property names, which must be set. It is looked for beside the file
 * that holds the string, then in each -I folder. The path lasts as long as the document, and asking
 * again is cheap. If there is no such file, fails as document_error does, and gives NULL. */
const char *document_find_file(Document *document, const Node *node, Property property,
                               Error *error);
