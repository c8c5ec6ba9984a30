/* The render_scene_* calls: a scene is a list of parts, and the options to evaluate them with. */
#include <string.h>

#include "src/api/scene_state.h"
#include "src/base/map.h"
#include "src/diagnostics/plain_locale.h"
#include "src/job/studio.h"

static const char NO_MEMORY[] = "render: error: out of memory while building the scene";

static void keep_message(void *user, LogLevel level, const char *text)
{
    (void)level;
    render_scene *scene = user;
    size_t length = strlen(scene->message);
    snprintf(scene->message + length, sizeof scene->message - length, "%s%.*s",
             length > 0 ? "\n" : "", (int)strlen(text) - 1, text);
}

render_scene *render_scene_create(void)
{
    render_scene *scene = heap_allocate(NULL, sizeof *scene);
    if (scene) {
        scene->log = (Log){.write = keep_message, .user = scene};
        scene->failed_node.scene = scene;
    }
    return scene;
}

void render_scene_free(render_scene *scene)
{
    if (scene) {
        heap_clear(&scene->heap);
        heap_release(scene);
    }
}

const char *render_scene_error(const render_scene *scene)
{
    return !scene || scene->status == RENDER_MACHINE ? NO_MEMORY : scene->message;
}

typedef struct {
    render_scene *scene;
    SceneEdit *edit;
    const void *argument;
} EditCall;

static void run_edit(void *argument)
{
    const EditCall *call = argument;
    Cleanup locale;
    plain_locale_push(&locale);
    call->scene->status = call->edit(call->scene, call->argument);
    cleanup_pop(&locale);
}

render_status scene_edit(render_scene *scene, SceneEdit *edit, const void *argument)
{
    if (!scene) {
        return RENDER_MACHINE;
    }
    EditCall call = {scene, edit, argument};
    if (scene->status == RENDER_OK &&
        !attempt((Runtime){.heap = &scene->heap, .log = &scene->log}, run_edit, &call)) {
        scene->status = RENDER_MACHINE;
    }
    return scene->status;
}

static const char *copy_string(render_scene *scene, const char *string)
{
    return arena_text(&scene->arena, string, strlen(string));
}

static render_status add_file(render_scene *scene, const void *path)
{
    if (!path) {
        return bad_argument("render_scene_add_file: the path is NULL");
    }
    ScenePart part = {.name = copy_string(scene, path)};
    array_push(&scene->parts, part);
    return RENDER_OK;
}

render_status render_scene_add_file(render_scene *scene, const char *path)
{
    return scene_edit(scene, add_file, path);
}

static render_status add_text(render_scene *scene, const void *argument)
{
    const ScenePart *given = argument;
    if (!given->name || !given->text) {
        return bad_argument("render_scene_add_text: the %s is NULL", given->name ? "text" : "name");
    }
    ScenePart part = {.name = copy_string(scene, given->name),
                      .text = copy_string(scene, given->text)};
    array_push(&scene->parts, part);
    return RENDER_OK;
}

render_status render_scene_add_text(render_scene *scene, const char *name, const char *text)
{
    return scene_edit(scene, add_text, &(ScenePart){.name = name, .text = text});
}

static render_status set_param(render_scene *scene, const void *argument)
{
    const Param *param = argument;
    if (!param->name || !param->value) {
        return bad_argument("render_scene_set_param: the %s is NULL",
                            param->name ? "value" : "name");
    }
    if (strchr(param->name, '=')) {
        return bad_argument("render_scene_set_param: the name '%s' holds a '='", param->name);
    }
    const char *definition = format_text("%s=%s", param->name, param->value);
    array_push(&scene->definitions, definition);
    return RENDER_OK;
}

render_status render_scene_set_param(render_scene *scene, const char *name, const char *value)
{
    return scene_edit(scene, set_param, &(Param){name, value});
}

static render_status set_params(render_scene *scene, const void *json)
{
    if (!json) {
        return bad_argument("render_scene_set_params: the text is NULL");
    }
    Error error;
    return json_params_read(&scene->params, &scene->arena, json, strlen(json), &error)
               ? RENDER_OK
               : bad_argument("%s", error.message);
}

render_status render_scene_set_params(render_scene *scene, const char *json)
{
    return scene_edit(scene, set_params, json);
}

static render_status add_search_folder(render_scene *scene, const void *folder)
{
    if (!folder) {
        return bad_argument("render_scene_add_search_folder: the folder is NULL");
    }
    const char *copy = copy_string(scene, folder);
    array_push(&scene->search_folders, copy);
    return RENDER_OK;
}

render_status render_scene_add_search_folder(render_scene *scene, const char *folder)
{
    return scene_edit(scene, add_search_folder, folder);
}

static void append_params(JobParams *params, const JobParams *more)
{
    for (size_t i = 0; more && i < more->count; i++) {
        array_push(params, more->items[i]);
    }
}

Document *scene_open_document(const render_scene *scene, SceneChanges changes, Error *error)
{
    if (!scene || scene->status != RENDER_OK) {
        char lines[sizeof scene->message + 1];
        snprintf(lines, sizeof lines, "%s\n", render_scene_error(scene));
        log_text(LOG_ERROR, lines);
        error_set(error, scene ? (Status)scene->status : STATUS_MACHINE, "%s", "");
        return NULL;
    }
    ARRAY(ScenePart) parts = {0};
    for (size_t i = 0; changes.studio && i < STUDIO_PART_COUNT; i++) {
        array_push(&parts, changes.studio->parts[i]);
    }
    for (size_t i = changes.studio ? 1 : 0; i < scene->parts.count; i++) {
        array_push(&parts,
                   i == 0 && changes.first_part ? *changes.first_part : scene->parts.items[i]);
    }
    JobParams params = {0};
    append_params(&params, &scene->params);
    append_params(&params, changes.params);
    DocumentOptions options = {
        .parts = parts.items,
        .part_count = parts.count,
        .include_folders = scene->search_folders.items,
        .include_folder_count = scene->search_folders.count,
        .definitions = scene->definitions.items,
        .definition_count = scene->definitions.count,
        .job_params = params.items,
        .job_param_count = params.count,
    };
    Document *document = document_open(&options, error);
    array_free(&parts);
    array_free(&params);
    return document;
}

const char *scene_main_file(const render_scene *scene)
{
    if (!scene || scene->parts.count == 0 || scene->parts.items[0].text) {
        return NULL;
    }
    return scene->parts.items[0].name;
}

uint64_t scene_hash(const render_scene *scene)
{
    if (!scene) {
        return 0;
    }
    uint64_t hash = 0;
    for (size_t i = 0; i < scene->parts.count; i++) {
        const ScenePart *part = &scene->parts.items[i];
        if (part->node) {
            return 0;
        }
        hash = hash_string(hash_string(hash, part->name), part->text);
    }
    for (size_t i = 0; i < scene->definitions.count; i++) {
        hash = hash_string(hash + 'D', scene->definitions.items[i]);
    }
    for (size_t i = 0; i < scene->search_folders.count; i++) {
        hash = hash_string(hash + 'I', scene->search_folders.items[i]);
    }
    return json_params_hash(hash, &scene->params);
}
