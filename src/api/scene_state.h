/* The inside of a render_scene, which scene.c and nodes.c share. */
#pragma once

#include "src/api/scene.h"
#include "src/base/arena.h"
#include "src/base/array.h"
#include "src/base/runtime.h"
#include "src/description/builder/builder.h"
#include "src/job/json_params.h"

struct render_node {
    render_scene *scene;
    NodeDraft *draft;     /* until it is finished */
    const Node *finished; /* from then on */
};

struct render_scene {
    Heap heap; /* holds all of the scene but this struct */
    Log log;   /* appends to `message` */
    render_status status;
    char message[sizeof(Error)]; /* lines, without the last one's newline */

    Arena arena; /* strings, and render_nodes */
    ARRAY(ScenePart) parts;
    ARRAY(const char *) definitions;
    JobParams params;
    ARRAY(const char *) search_folders;

    /* Its description, which is made with the first node, holds the built nodes. Each document
     * places them again, among what the files and texts give. */
    Builder builder;
    render_node failed_node; /* stands for any that could not be created */
};

/* The body of a call. It logs the reason for any failure. */
typedef render_status SceneEdit(render_scene *scene, const void *argument);

/* Runs the edit under the scene's runtime and the plain locale, unless the scene has failed
 * already, and keeps its failure. Gives the scene's status. */
render_status scene_edit(render_scene *scene, SceneEdit *edit, const void *argument);

/* Logs what is wrong with a call, and is RENDER_BAD_ARGUMENT. */
#define bad_argument(...) (log_error(__VA_ARGS__), RENDER_BAD_ARGUMENT)
