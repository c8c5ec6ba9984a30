/* What a renderer needs of a render_scene. Neither call changes the scene, so several renderers may
 * read one at the same time. Both accept NULL, which stands for a lack of memory. */
#pragma once

#include "parser/document.h"
#include "src/api/render.h"

typedef struct Studio Studio;

/* Reads and parses the scene's files and texts, under the caller's runtime. The scene must outlive
 * the document. NULL on failure. If the scene has failed already, logs its message, and fails with
 * its status and no message. `studio` is NULL, or takes the place of the first part. */
Document *scene_open_document(const render_scene *scene, const Studio *studio, Error *error);

/* The path if the scene starts with a file, "-" for standard input, or else NULL. */
const char *scene_main_file(const render_scene *scene);
