/* The way into the scene language: text in, checked nodes out.
 *
 * A document is opened once and evaluated once a frame. A fault that has a place in the text is
 * logged with that place, and leaves the error's message empty. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "src/base/error.h"
#include "src/description/description.h"

typedef struct Document Document;

/* One entry in the list that makes up a scene. */
typedef struct {
    const char *name; /* a file's path; "-" is standard input */
} ScenePart;

/* The strings must outlive the document. */
typedef struct {
    const char *path; /* if not NULL, the scene is this one file, and `parts` is ignored */
    const ScenePart *parts;
    size_t part_count;
    const char *const *include_folders;
    size_t include_folder_count;
    const char *const *definitions; /* each "name=value", as given to -D */
    size_t definition_count;
} DocumentOptions;

/* Reads and parses the scene's own files. NULL on failure. */
Document *document_open(const DocumentOptions *options, Error *error);

/* Frees the last evaluation, and all that the functions below gave out. An included file is read
 * and parsed only the first time that it is met. */
bool document_evaluate(Document *document, int frame, Error *error);

/* Accepts NULL. */
void document_close(Document *document);

/* That of the last evaluation. */
Description *document_description(Document *document);
