#include "src/scene/survey.h"

#include "src/base/clock.h"
#include "src/base/memory.h"
#include "src/scene/inline_mesh.h"

typedef struct {
    const Node *node; /* the first that names it */
    const MeshAsset *asset;
} FileUse;

typedef struct {
    Compiler *compiler;
    Map source_by_key;
    ARRAY(FileUse) files;
} Survey;

/* Gives its index. */
static uint32_t add_source(Survey *survey, const Mesh *mesh, uint64_t key, bool *is_new)
{
    Compiler *compiler = survey->compiler;
    uint32_t index = (uint32_t)compiler->sources.count;
    *is_new = !map_find(&survey->source_by_key, &key, sizeof key, &index);
    if (*is_new) {
        MeshSource *source = arena_allocate(&compiler->arena, sizeof *source);
        *source = (MeshSource){mesh, key, 0};
        array_push(&compiler->sources, source);
        map_put(&survey->source_by_key, &key, sizeof key, index);
    }
    return index;
}

static bool find_source(Survey *survey, const Node *node, uint32_t *index)
{
    Compiler *compiler = survey->compiler;
    bool is_new = false;
    if (node_is_set(node, PROP_FILE)) {
        const char *path = document_find_file(compiler->document, node, PROP_FILE, compiler->error);
        if (!path) {
            return false;
        }
        const MeshAsset *asset = cache_mesh(compiler->cache, path);
        *index = add_source(survey, &asset->mesh, asset->id, &is_new);
        if (is_new) {
            array_push(&survey->files, (FileUse){node, asset});
        }
        return true;
    }
    Mesh *mesh = arena_allocate(&compiler->arena, sizeof *mesh);
    array_push(&compiler->inline_meshes, mesh);
    if (!inline_mesh_make(compiler, node, mesh)) {
        return false;
    }
    *index = add_source(survey, mesh, inline_mesh_key(mesh), &is_new);
    return true;
}

static bool survey_mesh(Survey *survey, const Node *node)
{
    Compiler *compiler = survey->compiler;
    uint32_t index = 0;
    if (!map_find(&compiler->source_by_node, &node, sizeof node, &index)) {
        if (!find_source(survey, node, &index)) {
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
        return fail_at(survey->compiler, node, "groups and instances are nested more than %d deep",
                       MAX_NESTING);
    }
    switch (node_type(node)) {
    case NODE_MESH:
        return survey_mesh(survey, node);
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

static bool accept_file(Compiler *compiler, FileUse use)
{
    const MeshAsset *asset = use.asset;
    if (asset->error) {
        fail_at_property(compiler, use.node, PROP_FILE, "%s", asset->error->message);
        compiler->error->status = asset->error->status;
        return false;
    }
    if (asset->mesh.triangle_count == 0) {
        return fail_at_property(compiler, use.node, PROP_FILE, "%s has vertices but no faces",
                                asset->path);
    }
    array_push(&compiler->scene->meshes, asset);
    note_asset_path(compiler, asset->path);
    for (size_t i = 0; i < asset->mesh.companions.count; i++) {
        note_asset_path(compiler, asset->mesh.companions.items[i]);
    }
    return true;
}

bool survey_scene(Compiler *compiler)
{
    Survey survey = {.compiler = compiler};
    bool is_good = survey_nodes(&survey, document_nodes(compiler->document), 0);
    if (is_good) {
        double start = clock_seconds();
        cache_read_assets(compiler->cache);
        compiler->scene->load_seconds += clock_seconds() - start;
    }
    for (size_t i = 0; is_good && i < survey.files.count; i++) {
        is_good = accept_file(compiler, survey.files.items[i]);
    }
    map_free(&survey.source_by_key);
    array_free(&survey.files);
    return is_good;
}

const MeshSource *source_of_mesh(const Compiler *compiler, const Node *node)
{
    uint32_t index = 0;
    map_find(&compiler->source_by_node, &node, sizeof node, &index);
    return compiler->sources.items[index];
}

uint32_t count_uses(const Compiler *compiler, const Node *node)
{
    if (node_type(node) == NODE_MESH) {
        return source_of_mesh(compiler, node)->uses;
    }
    uint32_t uses = 0;
    map_find(&compiler->uses, &node, sizeof node, &uses);
    return uses;
}
