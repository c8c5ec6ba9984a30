/* The way into the scene language: text in, checked nodes out.
 *
 * A document is opened once and evaluated once a frame. An error that has a place in the text is
 * logged with that place, and leaves the error's message empty. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "src/base/error.h"
#include "src/description/description.h"

typedef struct Document Document;

/* A file, a text or a node. A scene's parts mean what one file would that included each file, and
 * held the texts and nodes. */
typedef struct {
    const char *name;     /* a file's path, where "-" is standard input; or what to call a text */
    const char *text;     /* NULL unless it is a text */
    const Node *node;     /* NULL unless it is a node */
    bool stands_for_file; /* the text counts as the contents of the file `name` */
} ScenePart;

/* A param's value in a job. Unlike that of a -D option, its kind does not follow the default's. */
typedef struct {
    const char *text; /* "name=value" */
    bool is_string;   /* the value is taken as it stands; otherwise it is an expression */
    const Node *node; /* if not NULL, this is the value instead */
} JobParam;

/* The strings and nodes must outlive the document. */
typedef struct {
    const char *path; /* if not NULL, the scene is this one file, and `parts` is ignored */
    const ScenePart *parts;
    size_t part_count;
    const char *const *include_folders;
    size_t include_folder_count;
    const char *const *definitions; /* each "name=value", as given to -D */
    size_t definition_count;
    const JobParam *job_params; /* these override the definitions */
    size_t job_param_count;
} DocumentOptions;

/* Reads and parses the scene's own files and texts. NULL on failure. */
Document *document_open(const DocumentOptions *options, Error *error);

/* Frees the last evaluation, and all that its description gave out. An included file is read
 * and parsed only the first time that it is met. */
bool document_evaluate(Document *document, int frame, Error *error);

/* An evaluation's timeline is for the shutter of its first view. These tell whether it suits
 * another, and make it do so. The frame's own nodes stay as they are. */
bool document_suits_view(const Document *document, size_t view);
bool document_open_shutter(Document *document, size_t view, Error *error);

/* Accepts NULL. */
void document_close(Document *document);

/* The description that the last evaluation made. */
Description *document_description(Document *document);
