/* The graph is written out in post-order, each node once, with numbers in place of pointers. */
#include "src/compile/graph_hash.h"

#include "src/compile/references.h"
#include "src/description/node_layout.h"
#include "src/description/node_table.h"

typedef struct {
    Compiler *compiler;
    uint64_t hash; /* of all the nodes numbered so far */
} GraphHasher;

static uint32_t number_node(GraphHasher *hasher, const Node *node);

static uint64_t hash_reference(GraphHasher *hasher, uint64_t hash, const Node *node)
{
    uint32_t number = number_node(hasher, node);
    return hash_bytes(hash, &number, sizeof number);
}

static uint64_t hash_shapes(GraphHasher *hasher, uint64_t hash, NodeList nodes)
{
    for (size_t i = 0; i < nodes.count; i++) {
        if (node_contents(hasher->compiler, nodes.items[i]) & HAS_SHAPES) {
            hash = hash_reference(hasher, hash, nodes.items[i]);
        }
    }
    return hash;
}

static uint64_t hash_named_nodes(GraphHasher *hasher, uint64_t hash, NamedNodes pairs)
{
    for (size_t i = 0; i < pairs.count; i++) {
        hash = hash_bytes(hash, pairs.items[i].name, strlen(pairs.items[i].name));
        hash = hash_reference(hasher, hash, pairs.items[i].node);
    }
    return hash;
}

/* An inline model's lists are covered by its key. */
static bool is_model_list(const Node *node, Property property)
{
    return has_model(node) && (property == PROP_POSITIONS || property == PROP_FACES ||
                               property == PROP_NORMALS || property == PROP_UVS);
}

static uint64_t hash_property(GraphHasher *hasher, uint64_t hash, const Node *node,
                              Property property)
{
    if (property == PROP_CHILDREN) {
        return hash_shapes(hasher, hash, node_children(node));
    }
    hash = hash_bytes(hash, &property, sizeof property);
    if (node_node(node, property)) {
        return hash_reference(hasher, hash, node_node(node, property));
    }
    const Setting *setting = node_setting(node, property);
    Kind kind = field_of(node_type(node), property)->kind;
    if (setting->holds == HOLDS_OTHER && is_text_kind(kind)) {
        return hash_bytes(hash, setting->text, strlen(setting->text));
    }
    if (kind == KIND_PIXELS) {
        return hash_bytes(hash, &setting->pixels->hash, sizeof setting->pixels->hash);
    }
    if (kind == KIND_NAMED_NODES) {
        return hash_named_nodes(hasher, hash, node_named_nodes(node, property));
    }
    if (setting->holds == HOLDS_CHILDREN) {
        for (uint32_t i = 0; i < setting->count; i++) {
            hash = hash_reference(hasher, hash, setting->children[i]);
        }
        return hash;
    }
    if (setting->holds == HOLDS_NUMBER) {
        return hash_bytes(hash, &setting->number, sizeof(double));
    }
    size_t vectors = setting->holds == HOLDS_NUMBERS ? 1 : setting->count;
    return hash_bytes(hash, setting->numbers, vectors * kind_table[kind].width * sizeof(double));
}

static uint64_t hash_node(GraphHasher *hasher, const Node *node)
{
    uint64_t hash = node_type(node);
    for (size_t i = 0; i < node->setting_count; i++) {
        Property property = node->settings[i].property;
        if (!is_model_list(node, property)) {
            hash = hash_property(hasher, hash, node, property);
        }
    }
    const NodeKeys *keys = description_keys(hasher->compiler->description, node);
    if (keys) {
        const Timeline *timeline = description_timeline(hasher->compiler->description);
        uint64_t motion[] = {keys->hash, timeline->segments, timeline->has_flow};
        hash = hash_bytes(hash, motion, sizeof motion);
        hasher->compiler->has_moving_shapes = true;
    }
    if (has_model(node)) {
        const ModelSource *source = source_of_node(hasher->compiler, node);
        uint64_t model[] = {source->index, source->asset->key};
        hash = hash_bytes(hash, model, sizeof model);
    }
    return hash;
}

static uint32_t number_node(GraphHasher *hasher, const Node *node)
{
    NodeNumbering *numbering = &hasher->compiler->numbering;
    uint32_t number = 0;
    if (!map_find(&numbering->number_by_node, &node, sizeof node, &number)) {
        uint64_t own[] = {node_type(node), hash_node(hasher, node)};
        hasher->hash = hash_bytes(hasher->hash, own, sizeof own);
        number = (uint32_t)numbering->nodes.count;
        array_push(&numbering->nodes, node);
        map_put(&numbering->number_by_node, &node, sizeof node, number);
    }
    return number;
}

uint64_t hash_shape_graph(Compiler *compiler)
{
    GraphHasher hasher = {compiler, 0};
    uint64_t top_level = hash_shapes(&hasher, 0, description_nodes(compiler->description));
    return hash_bytes(hasher.hash, &top_level, sizeof top_level);
}
