/* Another renderer's scene, translated to checked nodes. That is done once, and each frame's
 * evaluation then places the same nodes. */
#pragma once

#include "src/description/description_layout.h"
#include "src/diagnostics/trace_stack.h"
#include "src/import/scene/importer.h"

/* One kind of thing that was approximated or left out. */
typedef struct {
    const char *words;
    Place place; /* of the first */
    size_t count;
} Approximation;

typedef struct {
    Arena arena; /* holds the nodes, and all the strings below */
    ARRAY(const Node *) nodes;
    ARRAY(const char *) files; /* that were read, but for the main one */
    ARRAY(Param) params;
    ARRAY(NamedNode) names;
    ARRAY(Approximation) approximations;
} Translation;

typedef struct {
    FrontEnd *front_end;
    const Source *source; /* as it is stored, which may be gzipped */
    Description *description;
    const TraceStack *includes; /* that led to the source */
    size_t bytes_in_use;        /* that count against the limit on memory already */

    /* The value of a -D option, or NULL. */
    const char *(*definition)(void *context, const char *name);
    void *context;
} TranslationRequest;

/* The front end for a file of this name; NULL for the scene language. */
FrontEnd *front_end_for(const char *path);

/* Reports any failure, and then gives NULL. The description lends its sources and diagnostics, and
 * its own nodes stay as they are. */
Translation *translate_scene(const TranslationRequest *request);

/* Warns of each approximation. */
void translation_warn(const Translation *translation, Description *description);

/* Accepts NULL. */
void translation_free(Translation *translation);
