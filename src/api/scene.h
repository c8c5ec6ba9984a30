/* What a renderer needs of a render_scene. Neither call changes the scene, so several renderers may
 * read one at the same time. Both accept NULL, which stands for a lack of memory. */
#pragma once

#include "parser/document.h"
#include "src/api/render.h"
#include "src/job/json_params.h"

typedef struct Studio Studio;

/* What a job puts in place of parts of a scene. Each may be NULL. */
typedef struct {
    const Studio *studio;        /* for the first part */
    const ScenePart *first_part; /* likewise */
    const JobParams *params;     /* these override the scene's */
} SceneChanges;

/* Reads and parses the scene's files and texts, under the caller's runtime. The scene must outlive
 * the document. NULL on failure. If the scene has failed already, logs its message, and fails with
 * its status and no message. */
Document *scene_open_document(const render_scene *scene, SceneChanges changes, Error *error);

/* The path if the scene starts with a file, "-" for standard input, or else NULL. */
const char *scene_main_file(const render_scene *scene);

/* A hash of the names of its files, and of its texts, params and folders. 0 if it has nodes. */
uint64_t scene_hash(const render_scene *scene);
