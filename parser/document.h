/* The way into the scene language: text in, checked nodes out.
 *
 * A document is opened once and evaluated once a frame. A fault that has a place in the text is
 * shown there, and leaves the error's message empty. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

#include "src/base/error.h"
#include "src/description/description.h"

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

/* Reads and parses the scene's own file. NULL on failure. */
Document *document_open(const DocumentOptions *options, Error *error);

/* Frees the last evaluation, and all that the functions below gave out. An included file is read
 * and parsed only the first time that it is met. */
bool document_evaluate(Document *document, int frame, Error *error);

/* Accepts NULL. */
void document_close(Document *document);

/* That of the last evaluation. */
Description *document_description(Document *document);
