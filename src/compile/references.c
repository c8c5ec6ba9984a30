#include "src/compile/references.h"

#include "src/base/log.h"
#include "src/compile/assets.h"
#include "src/compile/models/inline_mesh.h"
#include "src/compile/models/model_pose.h"

typedef struct {
    Compiler *compiler;
    ARRAY(ModelSource *) sources;
    Map source_by_identity;
    Map first_source_by_model;
} Walk;

/* Inline models are the same if their contents are; files only if they are one file. */
static ModelSource *source_of_asset(Walk *walk, const Node *node, Asset *asset)
{
    uint64_t model = asset->path ? asset->serial : asset->key;
    uint64_t identity[] = {model, hash_pose_properties(node)};
    uint32_t index = (uint32_t)walk->sources.count;
    if (index == 0 || !map_find(&walk->source_by_identity, identity, sizeof identity, &index)) {
        ModelSource *source = arena_allocate(&walk->compiler->arena, sizeof *source);
        *source = (ModelSource){.asset = asset, .at_rest = asset, .index = index};
        array_push(&walk->sources, source);
        map_put(&walk->source_by_identity, identity, sizeof identity, index);
        uint32_t first = 0;
        if (map_find(&walk->first_source_by_model, &model, sizeof model, &first)) {
            source->shares_file = walk->sources.items[first]->shares_file = true;
        } else {
            map_put(&walk->first_source_by_model, &model, sizeof model, index);
        }
    }
    return walk->sources.items[index];
}

static bool visit_model(Walk *walk, const Node *node)
{
    Compiler *compiler = walk->compiler;
    References *references = &compiler->references;
    uint32_t index = (uint32_t)references->models.count;
    if (!map_find(&references->model_by_node, &node, sizeof node, &index)) {
        Asset *asset = node_is_set(node, PROP_FILE) ? request_node_file(compiler, ASSET_MODEL, node)
                                                    : inline_model(compiler, node);
        if (!asset) {
            return false;
        }
        array_push(&references->models, (ModelNode){node, source_of_asset(walk, node, asset)});
        map_put(&references->model_by_node, &node, sizeof node, index);
    }
    references->models.items[index].source->uses++;
    return true;
}

static bool visit_node(Walk *walk, const Node *node, int depth);

/* A group's children are visited only at its first use. A box has none. */
static bool visit_shared(Walk *walk, const Node *node, int depth)
{
    References *references = &walk->compiler->references;
    uint32_t index = 0;
    if (map_find(&references->use_by_node, &node, sizeof node, &index)) {
        references->uses.items[index].uses++;
        return true;
    }
    NodeUse use = {.uses = 1};
    NodeList children = node_children(node);
    for (size_t i = 0; i < children.count; i++) {
        if (!visit_node(walk, children.items[i], depth + 1)) {
            return false;
        }
        use.contents |= node_contents(walk->compiler, children.items[i]);
    }
    map_put(&references->use_by_node, &node, sizeof node, (uint32_t)references->uses.count);
    array_push(&references->uses, use);
    return true;
}

static bool visit_node(Walk *walk, const Node *node, int depth)
{
    if (depth > MAX_NESTING) {
        return fail_too_deep(walk->compiler, node);
    }
    switch (node_type(node)) {
    case NODE_MESH:
    case NODE_POINTS:
        return visit_model(walk, node);
    case NODE_BOX:
    case NODE_GROUP:
        return visit_shared(walk, node, depth);
    case NODE_INSTANCE:
        return visit_node(walk, node_node(node, PROP_OF), depth + 1);
    default:
        return true;
    }
}

static bool accept_model_file(Compiler *compiler, const Node *node, Asset *asset)
{
    if (!accept_asset(compiler, node, asset)) {
        return false;
    }
    array_push(&compiler->scene->meshes, asset);
    if (asset->info.is_far_from_origin && asset->checked_in_run != compiler->cache->run) {
        log_warning("%s: this lies so far from the origin, for its size, that floats lose its "
                    "detail; move it nearer in the file itself",
                    asset->path);
    }
    asset->checked_in_run = compiler->cache->run;
    return true;
}

/* A file's errors and warnings are reported at the first node that names it. */
static bool load_models(Compiler *compiler)
{
    read_assets(compiler);
    Map accepted = {0};
    uint32_t next_source = 0;
    bool is_good = true;
    for (size_t i = 0; is_good && i < compiler->references.models.count; i++) {
        ModelNode model = compiler->references.models.items[i];
        Asset *asset = model.source->at_rest;
        bool is_first = model.source->index == next_source;
        next_source += is_first;
        if (is_first && asset->path) {
            bool is_new_file = map_add(&accepted, &asset->serial, sizeof asset->serial);
            is_good = (!is_new_file || accept_model_file(compiler, model.node, asset)) &&
                      pose_model(compiler, model.node, model.source);
        }
    }
    map_free(&accepted);
    return is_good;
}

bool resolve_references(Compiler *compiler)
{
    Walk walk = {.compiler = compiler};
    NodeList nodes = description_nodes(compiler->description);
    bool is_good = true;
    for (size_t i = 0; is_good && i < nodes.count; i++) {
        is_good = visit_node(&walk, nodes.items[i], 0);
    }
    array_free(&walk.sources);
    map_free(&walk.source_by_identity);
    map_free(&walk.first_source_by_model);
    return is_good && load_models(compiler);
}

static NodeUse use_of(const Compiler *compiler, const Node *node)
{
    const References *references = &compiler->references;
    uint32_t index = 0;
    bool is_counted = map_find(&references->use_by_node, &node, sizeof node, &index);
    return is_counted ? references->uses.items[index] : (NodeUse){0};
}

uint32_t node_contents(const Compiler *compiler, const Node *node)
{
    while (node_type(node) == NODE_INSTANCE) {
        node = node_node(node, PROP_OF);
    }
    if (node_type(node) == NODE_GROUP) {
        return use_of(compiler, node).contents;
    }
    if (node_class(node) == CLASS_SHAPE) {
        bool has_lights = node_type(node) == NODE_MESH && node_bool(node, PROP_LIGHTS);
        return HAS_SHAPES | (has_lights ? HAS_LIGHTS_OR_CAMERA : 0);
    }
    bool is_camera = node == description_camera(compiler->description);
    return is_camera || node_class(node) == CLASS_LIGHT ? HAS_LIGHTS_OR_CAMERA : 0;
}

bool has_model(const Node *node)
{
    return node_type(node) == NODE_MESH || node_type(node) == NODE_POINTS;
}

ModelSource *source_of_node(const Compiler *compiler, const Node *node)
{
    uint32_t index = 0;
    map_find(&compiler->references.model_by_node, &node, sizeof node, &index);
    return compiler->references.models.items[index].source;
}

uint32_t count_uses(const Compiler *compiler, const Node *node)
{
    return has_model(node) ? source_of_node(compiler, node)->uses : use_of(compiler, node).uses;
}

void references_free(References *references)
{
    array_free(&references->uses);
    map_free(&references->use_by_node);
    array_free(&references->models);
    map_free(&references->model_by_node);
}
