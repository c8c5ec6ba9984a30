#include "src/compile/survey.h"

#include "src/compile/models/inline_mesh.h"
#include "src/compile/models/model_checks.h"

typedef struct {
    const Node *node;
    Asset *asset;  /* NULL if it is inline */
    bool is_first; /* of the nodes that name the file */
} ModelUse;

typedef struct {
    Compiler *compiler;
    Map source_by_key;
    ARRAY(ModelUse) uses;
} Survey;

/* Gives its index. */
static uint32_t add_source(Survey *survey, ModelUse use, const Model *model, uint64_t key)
{
    Compiler *compiler = survey->compiler;
    uint32_t index = (uint32_t)compiler->sources.count;
    use.is_first = !map_find(&survey->source_by_key, &key, sizeof key, &index);
    if (use.is_first) {
        ModelSource *source = arena_allocate(&compiler->arena, sizeof *source);
        *source = (ModelSource){.model = model, .key = key, .bounds = box_empty()};
        array_push(&compiler->sources, source);
        map_put(&survey->source_by_key, &key, sizeof key, index);
    }
    array_push(&survey->uses, use);
    return index;
}

static Asset *find_model_file(Compiler *compiler, const Node *node)
{
    const char *path =
        description_find_file(compiler->description, node, PROP_FILE, compiler->error);
    return path ? cache_asset(compiler->cache, ASSET_MODEL, path) : NULL;
}

/* NONE after a failure. */
static uint32_t find_source(Survey *survey, const Node *node)
{
    Compiler *compiler = survey->compiler;
    if (node_is_set(node, PROP_FILE)) {
        Asset *asset = find_model_file(compiler, node);
        return asset ? add_source(survey, (ModelUse){node, asset, false}, &asset->model, asset->id)
                     : NONE;
    }
    Model *model = arena_allocate(&compiler->arena, sizeof *model);
    array_push(&compiler->inline_models, model);
    if (!inline_model_make(compiler, node, model)) {
        return NONE;
    }
    return add_source(survey, (ModelUse){.node = node}, model, inline_model_key(model));
}

static bool survey_model(Survey *survey, const Node *node)
{
    Compiler *compiler = survey->compiler;
    uint32_t index = 0;
    if (!map_find(&compiler->source_by_node, &node, sizeof node, &index)) {
        index = find_source(survey, node);
        if (index == NONE) {
            return false;
        }
        map_put(&compiler->source_by_node, &node, sizeof node, index);
    }
    compiler->sources.items[index]->uses++;
    return true;
}

/* True the first time. */
static bool note_use(Compiler *compiler, const Node *node)
{
    uint32_t uses = 0;
    map_find(&compiler->uses, &node, sizeof node, &uses);
    map_put(&compiler->uses, &node, sizeof node, uses + 1);
    return uses == 0;
}

static bool survey_nodes(Survey *survey, NodeList nodes, int depth);

static bool survey_node(Survey *survey, const Node *node, int depth)
{
    if (depth > MAX_NESTING) {
        return fail_too_deep(survey->compiler, node);
    }
    switch (node_type(node)) {
    case NODE_MESH:
    case NODE_POINTS:
        return survey_model(survey, node);
    case NODE_BOX:
        note_use(survey->compiler, node);
        return true;
    case NODE_GROUP:
        return !note_use(survey->compiler, node) ||
               survey_nodes(survey, node_children(node), depth + 1);
    case NODE_INSTANCE:
        return survey_node(survey, node_node(node, PROP_OF), depth + 1);
    default:
        return true;
    }
}

static bool survey_nodes(Survey *survey, NodeList nodes, int depth)
{
    for (size_t i = 0; i < nodes.count; i++) {
        if (!survey_node(survey, nodes.items[i], depth)) {
            return false;
        }
    }
    return true;
}

static void count_mesh_uses(Compiler *compiler, ModelSource *source)
{
    const Model *model = source->model;
    source->mesh_uses = arena_allocate(&compiler->arena, model->meshes.count * sizeof(uint32_t));
    for (size_t i = 0; i < model->placements.count; i++) {
        source->mesh_uses[model->placements.items[i].mesh]++;
    }
}

static bool accept_use(Compiler *compiler, ModelUse use)
{
    ModelSource *source = source_of_node(compiler, use.node);
    if (use.is_first && use.asset) {
        if (!accept_asset(compiler, use.node, use.asset)) {
            return false;
        }
        array_push(&compiler->scene->meshes, use.asset);
        if (use.asset->last_listed == 0) {
            warn_if_far_from_origin(compiler, use.node, source->model);
        }
        use.asset->last_listed = compiler->cache->frame;
    }
    if (use.is_first) {
        count_mesh_uses(compiler, source);
    }
    return check_model_use(compiler, use.node, source->model);
}

static bool accept_camera_file(Compiler *compiler)
{
    const Node *camera = description_camera(compiler->description);
    if (!camera || !node_is_set(camera, PROP_FILE)) {
        return true;
    }
    const Asset *asset = find_model_file(compiler, camera);
    if (!asset) {
        return false;
    }
    read_assets(compiler);
    compiler->camera_model = &asset->model;
    return accept_asset(compiler, camera, asset);
}

bool survey_scene(Compiler *compiler)
{
    Survey survey = {.compiler = compiler};
    bool is_good = survey_nodes(&survey, description_nodes(compiler->description), 0);
    if (is_good) {
        read_assets(compiler);
    }
    for (size_t i = 0; is_good && i < survey.uses.count; i++) {
        is_good = accept_use(compiler, survey.uses.items[i]);
    }
    map_free(&survey.source_by_key);
    array_free(&survey.uses);
    return is_good && accept_camera_file(compiler);
}

bool has_model(const Node *node)
{
    return node_type(node) == NODE_MESH || node_type(node) == NODE_POINTS;
}

ModelSource *source_of_node(const Compiler *compiler, const Node *node)
{
    uint32_t index = 0;
    map_find(&compiler->source_by_node, &node, sizeof node, &index);
    return compiler->sources.items[index];
}

uint32_t count_uses(const Compiler *compiler, const Node *node)
{
    if (has_model(node)) {
        return source_of_node(compiler, node)->uses;
    }
    uint32_t uses = 0;
    map_find(&compiler->uses, &node, sizeof node, &uses);
    return uses;
}
