/* Reading a node: what was set, or else the table's default. */
#include <string.h>

#include "src/description/node_layout.h"
#include "src/description/node_table.h"

#define AS_PROPERTY_NAME(id, name) name,
#define AS_PROPERTY_NAME_OF_LOBE(id, name, ...) #name,
static const char *const property_names[PROPERTY_COUNT] = {"", PROPERTIES(AS_PROPERTY_NAME)};

NodeType node_type(const Node *node)
{
    return node->type;
}

NodeClass node_class(const Node *node)
{
    return node_table[node->type].class;
}

const char *node_type_name(NodeType type)
{
    return node_table[type].name;
}

const char *property_name(Property property)
{
    return property_names[property];
}

NodeType find_node_type(const char *name)
{
    NodeType type = 0;
    while (type < NODE_TYPE_COUNT && strcmp(name, node_table[type].name) != 0) {
        type++;
    }
    return type;
}

Property find_property(NodeType type, const char *name)
{
    for (Property property = PROP_NONE + 1; property < PROPERTY_COUNT; property++) {
        if (field_of(type, property)->kind != KIND_NONE &&
            strcmp(name, property_names[property]) == 0) {
            return property;
        }
    }
    return PROP_NONE;
}

bool node_is_set(const Node *node, Property property)
{
    return node_setting(node, property) != NULL;
}

const double *node_numbers(const Node *node, Property property)
{
    static const double identity[16] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};
    const Setting *setting = node_setting(node, property);
    if (setting && setting->holds == HOLDS_NUMBER) {
        return &setting->number;
    }
    if (setting && setting->holds == HOLDS_NUMBERS) {
        return setting->numbers;
    }
    const Field *field = field_of(node->type, property);
    return field->kind == KIND_MATRIX ? identity : field->fallback;
}

double node_number(const Node *node, Property property)
{
    return node_numbers(node, property)[0];
}

int64_t node_integer(const Node *node, Property property)
{
    return (int64_t)node_number(node, property);
}

bool node_bool(const Node *node, Property property)
{
    return node_number(node, property) != 0;
}

void node_vector(const Node *node, Property property, double vector[3])
{
    memcpy(vector, node_numbers(node, property), 3 * sizeof(double));
}

int node_choice(const Node *node, Property property)
{
    return (int)node_number(node, property);
}

int node_axis_choice(const Node *node, Property property, int axis)
{
    int pair = node_choice(node, property);
    int u = pair % CHOICE_PAIR_BASE;
    return axis == 0 ? u : u ^ (pair / CHOICE_PAIR_BASE);
}

uint32_t node_choices(const Node *node, Property property)
{
    return (uint32_t)node_number(node, property);
}

const char *node_string(const Node *node, Property property)
{
    const Setting *setting = node_setting(node, property);
    return setting && setting->holds == HOLDS_OTHER ? setting->text : NULL;
}

const Node *node_node(const Node *node, Property property)
{
    const Setting *setting = node_setting(node, property);
    return setting && setting->holds == HOLDS_NODE ? setting->node : NULL;
}

VectorList node_vectors(const Node *node, Property property)
{
    const Setting *setting = node_setting(node, property);
    return setting ? (VectorList){setting->numbers, setting->count} : (VectorList){0};
}

IndexLists node_index_lists(const Node *node, Property property)
{
    const Setting *setting = node_setting(node, property);
    if (!setting) {
        return (IndexLists){0};
    }
    return (IndexLists){setting->faces, setting->faces + setting->count + 1, setting->count};
}

NamedNodes node_named_nodes(const Node *node, Property property)
{
    const Setting *setting = node_setting(node, property);
    return setting ? (NamedNodes){setting->named_nodes, setting->count} : (NamedNodes){0};
}

const Pixels *node_pixels(const Node *node, Property property)
{
    const Setting *setting = node_setting(node, property);
    return setting ? setting->pixels : NULL;
}

NodeList node_nodes(const Node *node, Property property)
{
    const Setting *setting = node_setting(node, property);
    bool has_nodes = setting && setting->holds == HOLDS_CHILDREN;
    return has_nodes ? (NodeList){setting->children, setting->count} : (NodeList){0};
}

NodeList node_children(const Node *node)
{
    return node_nodes(node, PROP_CHILDREN);
}

uint32_t node_height(const Node *node)
{
    return node->height;
}

const Node *node_deepest_part(const Node *node, Property *property)
{
    for (size_t i = 0; i < node->setting_count; i++) {
        const Setting *setting = &node->settings[i];
        NodeList parts = setting->holds == HOLDS_NODE ? (NodeList){&setting->node, 1}
                                                      : node_nodes(node, setting->property);
        for (size_t j = 0; j < parts.count; j++) {
            if (parts.items[j]->height + 1 == node->height) {
                *property = setting->property;
                return parts.items[j];
            }
        }
    }
    return NULL;
}

Place node_place(const Node *node)
{
    return node->place;
}

Place node_property_place(const Node *node, Property property)
{
    const Setting *setting = node_setting(node, property);
    return setting ? (Place){setting->span, node->place.trace} : node->place;
}
