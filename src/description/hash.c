#include "src/description/hash.h"

#include <string.h>

#include "src/base/array.h"
#include "src/base/map.h"
#include "src/description/description_layout.h"
#include "src/description/node_layout.h"
#include "src/description/node_table.h"

/* Memoizing a node's hash costs about as much as hashing this many numbers. */
enum { WORTH_REMEMBERING = 64 };

/* Types and properties go by their names, since adding one renumbers the others. */
typedef struct {
    uint64_t type_names[NODE_TYPE_COUNT];
    uint64_t property_names[PROPERTY_COUNT];
    Map index_by_node; /* a node may be used in very many places */
    ARRAY(uint64_t) remembered;
    size_t work; /* roughly, the numbers hashed, but for those of remembered nodes */
} Hasher;

static uint64_t hash_node(Hasher *hasher, uint64_t hash, const Node *node);

static uint64_t hash_text(uint64_t hash, const char *text)
{
    return hash_bytes(hash, text, strlen(text));
}

static uint64_t hash_array(Hasher *hasher, uint64_t hash, const void *items, size_t bytes)
{
    hasher->work += bytes / sizeof(double);
    return hash_bytes(hash, items, bytes);
}

static uint64_t hash_list(Hasher *hasher, uint64_t hash, NodeList nodes)
{
    for (size_t i = 0; i < nodes.count; i++) {
        hash = hash_node(hasher, hash, nodes.items[i]);
    }
    return hash;
}

static uint64_t hash_other(Hasher *hasher, uint64_t hash, const Setting *setting, Kind kind)
{
    size_t count = setting->count;
    switch (kind) {
    case KIND_STRING:
    case KIND_FILE:
    case KIND_NAME_OR_INDEX:
        return hash_array(hasher, hash, setting->text, strlen(setting->text));
    case KIND_FACE_LIST:
        return hash_array(hasher, hash, setting->faces,
                          (count + 1 + setting->faces[count]) * sizeof(uint32_t));
    case KIND_PIXELS:
        return hash_array(hasher, hash, &setting->pixels->hash, sizeof setting->pixels->hash);
    case KIND_NAMED_NODES:
        for (size_t i = 0; i < count; i++) {
            const NamedNode *pair = &setting->named_nodes[i];
            hash = hash_node(hasher, hash_text(hash, pair->name), pair->node);
        }
        return hash;
    default:
        return hash_array(hasher, hash, setting->numbers,
                          count * kind_table[kind].width * sizeof(double));
    }
}

static uint64_t hash_setting(Hasher *hasher, NodeType type, const Setting *setting)
{
    uint64_t hash = hasher->property_names[setting->property];
    Kind kind = field_of(type, setting->property)->kind;
    switch ((Holds)setting->holds) {
    case HOLDS_NUMBER:
        return hash_array(hasher, hash, &setting->number, sizeof(double));
    case HOLDS_NUMBERS:
        return hash_array(hasher, hash, setting->numbers, kind_table[kind].width * sizeof(double));
    case HOLDS_NODE:
        return hash_node(hasher, hash, setting->node);
    case HOLDS_CHILDREN:
        return hash_list(hasher, hash, (NodeList){setting->children, setting->count});
    case HOLDS_OTHER:
        break;
    }
    return hash_other(hasher, hash, setting, kind);
}

static bool is_overridable(NodeType type, Property property)
{
    return type == NODE_FILM &&
           (property == PROP_SIZE || property == PROP_SAMPLES || property == PROP_SEED);
}

/* A sum, so that the order in which properties were written does not matter. */
static uint64_t hash_settings(Hasher *hasher, const Node *node)
{
    uint64_t sum = hasher->type_names[node->type];
    for (size_t i = 0; i < node->setting_count; i++) {
        if (!is_overridable(node->type, node->settings[i].property)) {
            sum += hash_setting(hasher, node->type, &node->settings[i]);
        }
    }
    return sum;
}

static uint64_t hash_node(Hasher *hasher, uint64_t hash, const Node *node)
{
    uint64_t own = 0;
    uint32_t index = 0;
    size_t work_before = ++hasher->work;
    if (map_find(&hasher->index_by_node, &node, sizeof node, &index)) {
        own = hasher->remembered.items[index];
    } else {
        own = hash_settings(hasher, node);
    }
    if (hasher->work - work_before > WORTH_REMEMBERING) {
        map_put(&hasher->index_by_node, &node, sizeof node, (uint32_t)hasher->remembered.count);
        array_push(&hasher->remembered, own);
        hasher->work = work_before;
    }
    return hash_bytes(hash, &own, sizeof own);
}

uint64_t hash_nodes(const Description *description)
{
    Hasher hasher = {0};
    for (NodeType type = 0; type < NODE_TYPE_COUNT; type++) {
        hasher.type_names[type] = hash_text(0, node_type_name(type));
    }
    for (Property property = 0; property < PROPERTY_COUNT; property++) {
        hasher.property_names[property] = hash_text(0, property_name(property));
    }
    uint64_t hash = hash_node(&hasher, 0, description_film(description));
    hash = hash_node(&hasher, hash, description_integrator(description));
    if (description_camera(description)) {
        hash = hash_node(&hasher, hash, description_camera(description));
    }
    hash = hash_list(&hasher, hash, description_nodes(description));
    map_free(&hasher.index_by_node);
    array_free(&hasher.remembered);
    return hash + description->snapshots.hash;
}

uint64_t hash_params(const Description *description)
{
    size_t count = 0;
    const Param *params = description_params(description, &count);
    uint64_t hash = 0;
    for (size_t i = 0; i < count; i++) {
        hash = hash_text(hash_text(hash, params[i].name), params[i].value);
    }
    return hash;
}
