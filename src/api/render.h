/* librender: a physically based renderer for NVIDIA cards and the CPU. render(3) is its manual.
 *
 * The library never exits, prints, handles a signal or changes the environment. */
#ifndef RENDER_H
#define RENDER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC visibility push(default)

/* The first four are the exit codes of render(1). */
typedef enum render_status {
    RENDER_OK = 0,
    RENDER_BAD_SCENE = 1,    /* the scene or an asset is wrong, or past a limit */
    RENDER_BAD_ARGUMENT = 2, /* the call is wrong, or a param that it sets */
    RENDER_MACHINE = 3,      /* no such device, out of memory, cannot write */
    RENDER_CANCELLED = 4,
} render_status;

/* Scenes
 *
 * A scene is a list of files, texts and nodes, which together mean what one file would that
 * included each file and held the rest. Files are read when the scene is rendered. Every string and
 * array is copied. A scene keeps its first failure: later calls on it and its nodes do nothing and
 * give that status, and so does rendering it. A NULL scene or node stands for a lack of memory. */

typedef struct render_scene render_scene;
typedef struct render_node render_node;

render_scene *render_scene_create(void);
void render_scene_free(render_scene *scene);

/* The path "-" is standard input. */
render_status render_scene_add_file(render_scene *scene, const char *path);

/* Messages call the text by `name`, and the files that it names are looked for beside that. */
render_status render_scene_add_text(render_scene *scene, const char *name, const char *text);

render_status render_scene_add_node(render_scene *scene, render_node *node);

/* As -D and -I do. */
render_status render_scene_set_param(render_scene *scene, const char *name, const char *value);
render_status render_scene_add_search_folder(render_scene *scene, const char *folder);

/* The message of the scene's failure, or "". */
const char *render_scene_error(const render_scene *scene);

/* Nodes
 *
 * Types and properties are those of scn(5). A node belongs to its scene. It is checked, and can no
 * longer change, once it has been added to the scene or given to another node. */

typedef enum render_number_type {
    RENDER_FLOAT32,
    RENDER_FLOAT64,
    RENDER_INT32,
    RENDER_UINT32,
    RENDER_INT64,
} render_number_type;

render_node *render_node_create(render_scene *scene, const char *type);

render_status render_set_number(render_node *node, const char *property, double number);
render_status render_set_bool(render_node *node, const char *property, bool truth);
render_status render_set_string(render_node *node, const char *property, const char *text);
render_status render_set_node(render_node *node, const char *property, render_node *value);
render_status render_set_vector(render_node *node, const char *property, double x, double y,
                                double z);

/* A list of `rows` lists of `columns` numbers each; or, if `columns` is 0, of `rows` numbers. */
render_status render_set_array(render_node *node, const char *property, render_number_type type,
                               const void *numbers, size_t rows, size_t columns);

/* A list of `rows` lists, of which list i takes the next lengths[i] numbers. */
render_status render_set_ragged_array(render_node *node, const char *property,
                                      render_number_type type, const void *numbers, size_t rows,
                                      const uint32_t *lengths);

render_status render_set_strings(render_node *node, const char *property, const char *const *texts,
                                 size_t count);

/* A list of [name, node] pairs, such as a mesh's `materials`. */
render_status render_set_named_nodes(render_node *node, const char *property,
                                     const char *const *names, render_node *const *values,
                                     size_t count);

render_status render_add_child(render_node *group, render_node *child);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
