/* The files of a converted scene: those that its source names, as seen from the new folder, and the
 * companions beside it, which take its large meshes and its pixels. */
#pragma once

#include "src/convert/convert.h"
#include "src/convert/outline.h"

typedef struct {
    const Node *node;
    char *path;
} Companion;

/* A zeroed one is empty. */
typedef struct {
    ARRAY(Companion) files;
    Map index_by_content;
    Map last_number_by_name; /* in lower case, for the file systems that ignore it */
} Companions;

/* Gives each entry of the outline its file, if it has one, and writes nothing. */
bool companions_plan(Companions *companions, Outline *outline, const ConvertRequest *request,
                     Error *error);

bool companions_save(const Companions *companions, Error *error);
void companions_free(Companions *companions);

/* Whether a node that has a file needs this property no more. */
bool goes_in_companion(const Node *node, Property property);

/* No type has two properties that name a file. */
static inline Property file_property(const Node *node)
{
    return node_class(node) == CLASS_LIGHT ? PROP_PROFILE : PROP_FILE;
}
