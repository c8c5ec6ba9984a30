#include "src/description/builder/texture_math.h"

#include "src/description/node_table.h"

static const char *const *operation_names(void)
{
    return field_of(NODE_MATH, PROP_OPERATION)->choices;
}

Operation find_operation(const char *name)
{
    Operation operation = 0;
    while (operation < OPERATION_COUNT && strcmp(name, operation_names()[operation]) != 0) {
        operation++;
    }
    return operation;
}

bool has_texture(Value value)
{
    for (uint32_t i = 0; value.kind == VALUE_LIST && i < value.count; i++) {
        if (is_texture(value.items[i])) {
            return true;
        }
    }
    return is_texture(value);
}

bool is_texture_vector(Value value)
{
    bool is_triple = value.kind == VALUE_LIST && value.count == 3;
    for (uint32_t i = 0; is_triple && i < 3; i++) {
        is_triple = value.items[i].kind == VALUE_NUMBER || is_texture(value.items[i]);
    }
    return is_triple && has_texture(value);
}

static bool set(Builder *builder, NodeDraft *draft, Property property, Value value)
{
    return builder_begin_property(builder, draft, property, property_name(property), draft->span) &&
           builder_set_value(builder, draft, value, draft->span);
}

const Node *builder_apply(Builder *builder, Operation operation, const Value *operands, Span span)
{
    const char *name = operation_names()[operation];
    Value word = {.kind = VALUE_STRING, .count = (uint32_t)strlen(name), .text = name};
    NodeDraft *draft = builder_begin_node(builder, NODE_MATH, span);
    bool is_good = draft && set(builder, draft, PROP_OPERATION, word);
    for (uint32_t i = 0; is_good && i < operand_count(operation); i++) {
        is_good = set(builder, draft, operand_property(i), operands[i]);
    }
    return is_good ? builder_finish_node(builder, draft) : NULL;
}

static bool is_grey(const double *color)
{
    return color[0] == color[1] && color[1] == color[2];
}

static bool is_scalar_input(const Node *node, Property property)
{
    const Node *input = node_node(node, property);
    return input ? input->is_scalar : is_grey(node_numbers(node, property));
}

static bool has_grey_colors(const Node *ramp)
{
    NodeList textures = node_nodes(ramp, PROP_COLORS);
    bool all = true;
    for (size_t i = 0; i < textures.count; i++) {
        all &= textures.items[i]->is_scalar;
    }
    VectorList colors = textures.count > 0 ? (VectorList){0} : node_vectors(ramp, PROP_COLORS);
    for (size_t i = 0; i < colors.count; i++) {
        all &= is_grey(colors.numbers + 3 * i);
    }
    return all;
}

bool is_scalar_texture(const Node *node)
{
    Operation operation = (Operation)node_choice(node, PROP_OPERATION);
    switch (node_type(node)) {
    case NODE_IMAGE:
        return node_is_set(node, PROP_CHANNEL);
    case NODE_CHECKER:
    case NODE_NOISE:
        return is_scalar_input(node, PROP_A) && is_scalar_input(node, PROP_B);
    case NODE_RAMP:
        return has_grey_colors(node);
    case NODE_MATH:
        return gives_scalar(operation) ||
               (operation < OPERATION_VECTOR && is_scalar_input(node, PROP_A) &&
                is_scalar_input(node, PROP_B) && is_scalar_input(node, PROP_C));
    default:
        return false;
    }
}
