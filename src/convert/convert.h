/* Writes a description as a scene in the language, for a person to edit. It renders to the same
 * pixels, so nothing is simplified unless the compiler would make the same bits of it.
 *
 *   outline.c      which nodes get a `let`, and its name
 *   companions.c   the files that it names, and those that are written beside it
 *   node_text.c    nodes, and their layout
 *   value_text.c   numbers, lists and strings
 *   decompose.c    a matrix as scale, rotate and translate */
#pragma once

#include "src/compile/scene.h"
#include "src/description/description.h"

#define SCENE_SUFFIX ".scn"

typedef struct {
    Description *description;
    const char *path;
    const char *source_name;  /* for the opening comment; NULL if the scene has no file */
    SceneOverrides overrides; /* its size, samples and seed go into the film */

    /* Whether the scene reads this file, which must then not be written. */
    bool (*is_input)(void *context, const char *path);
    /* Called before the first file is written, once every warning has been given. */
    bool (*may_write)(void *context, Error *error);
    void *context;
} ConvertRequest;

/* Sets how many files it wrote beside the scene. */
bool convert_scene(const ConvertRequest *request, size_t *companion_count, Error *error);
