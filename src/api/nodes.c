/* The library's calls that make nodes: a front end of the builder. Each checks its own arguments,
 * which fail with RENDER_BAD_ARGUMENT, and leaves the rest to the builder, which fails with
 * RENDER_BAD_SCENE. Nodes are numbered from 1, in the order of their creation. */
#include <assert.h>

#include "src/api/scene_state.h"
#include "src/description/node_table.h"

static render_status builder_status(bool succeeded)
{
    return succeeded ? RENDER_OK : RENDER_BAD_SCENE;
}

static Span span_of(const render_node *node)
{
    return node->draft ? node->draft->span : node_place(node->finished).span;
}

/* Reports a wrong call at the node that it was to change, and is RENDER_BAD_ARGUMENT. */
#define misuse(node, ...) \
    (builder_error(&(node)->scene->builder, span_of(node), __VA_ARGS__), RENDER_BAD_ARGUMENT)

typedef struct {
    const char *type;
    render_node **node;
} Creation;

static render_status create_node(render_scene *scene, const void *argument)
{
    const Creation *creation = argument;
    Builder *builder = &scene->builder;
    if (!creation->type) {
        return bad_argument("render_node_create: the type is NULL");
    }
    NodeType type = find_node_type(creation->type);
    if (type == NODE_TYPE_COUNT) {
        log_error("%s", unknown_type_message(creation->type).text);
        return RENDER_BAD_SCENE;
    }
    if (!builder->description) {
        builder_init(builder, description_create("<scene>"));
    }
    render_node *node = arena_allocate(&scene->arena, sizeof *node);
    node->scene = scene;
    node->draft = builder_begin_node(builder, type, built_node_span(builder->nodes_made + 1, type));
    *creation->node = node;
    return builder_status(node->draft);
}

render_node *render_node_create(render_scene *scene, const char *type)
{
    render_node *node = scene ? &scene->failed_node : NULL;
    scene_edit(scene, create_node, &(Creation){type, &node});
    return node;
}

/* NULL if the scene may use the node. */
static const char *why_unusable(const render_scene *scene, const render_node *node)
{
    if (!node) {
        return "is NULL";
    }
    return node->scene != scene ? "belongs to another scene" : NULL;
}

/* A node is finished when it is first used. So it can hold only nodes that were finished before it,
 * and there is no cycle to look for. */
static render_status finish(render_node *node)
{
    if (node->draft) {
        node->finished = builder_finish_node(&node->scene->builder, node->draft);
        node->draft = NULL;
    }
    return builder_status(node->finished);
}

static render_status add_to_scene(render_scene *scene, const void *argument)
{
    render_node *node = *(render_node *const *)argument;
    if (why_unusable(scene, node)) {
        return bad_argument("render_scene_add_node: the node %s", why_unusable(scene, node));
    }
    if (finish(node) != RENDER_OK ||
        !builder_place_node(&scene->builder, NULL, node->finished, span_of(node))) {
        return RENDER_BAD_SCENE;
    }
    array_push(&scene->parts, (ScenePart){.node = node->finished});
    return RENDER_OK;
}

render_status render_scene_add_node(render_scene *scene, render_node *node)
{
    return scene_edit(scene, add_to_scene, &node);
}

typedef struct {
    const char *name;
    render_node *node;
} NodeParam;

static render_status set_param_node(render_scene *scene, const void *argument)
{
    const NodeParam *param = argument;
    if (!param->name || !*param->name || strchr(param->name, '=')) {
        return bad_argument("render_scene_set_param_node: the name is NULL, empty or holds a '='");
    }
    if (why_unusable(scene, param->node)) {
        return bad_argument("render_scene_set_param_node: the node %s",
                            why_unusable(scene, param->node));
    }
    if (finish(param->node) != RENDER_OK) {
        return RENDER_BAD_SCENE;
    }
    const Node *node = param->node->finished;
    JobParam set = {.text = format_text("%s=%s", param->name, node_type_name(node_type(node))),
                    .node = node};
    array_push(&scene->params, set);
    return RENDER_OK;
}

render_status render_scene_set_param_node(render_scene *scene, const char *name, render_node *node)
{
    return scene_edit(scene, set_param_node, &(NodeParam){name, node});
}

static render_status check_unfinished(const render_node *node)
{
    return node->draft ? RENDER_OK
                       : misuse(node, "it has been added to the scene or given to another node, so "
                                      "it can no longer change");
}

/* Finishes a node that `owner` is given. */
static render_status take_node(const render_node *owner, render_node *node)
{
    if (why_unusable(owner->scene, node)) {
        return misuse(owner, "a node that it is given %s", why_unusable(owner->scene, node));
    }
    return node == owner ? misuse(owner, "a node cannot hold itself") : finish(node);
}

static render_status add_child(render_scene *scene, const void *argument)
{
    render_node *group = ((render_node *const *)argument)[0];
    render_node *child = ((render_node *const *)argument)[1];
    render_status status = check_unfinished(group);
    if (status == RENDER_OK) {
        status = take_node(group, child);
    }
    if (status != RENDER_OK) {
        return status;
    }
    return builder_status(
        builder_place_node(&scene->builder, group->draft, child->finished, span_of(child)));
}

render_status render_add_child(render_node *group, render_node *child)
{
    return scene_edit(group ? group->scene : NULL, add_child, (render_node *[]){group, child});
}

/* Turns a call's arguments into a value, and gives that to the property that has been begun. */
typedef render_status Setter(const render_node *node, const void *arguments);

typedef struct {
    const render_node *node;
    const char *property;
    Setter *setter;
    const void *arguments;
} Assignment;

static render_status assign(render_scene *scene, const void *argument)
{
    const Assignment *assignment = argument;
    const render_node *node = assignment->node;
    const char *name = assignment->property;
    if (check_unfinished(node) != RENDER_OK) {
        return RENDER_BAD_ARGUMENT;
    }
    if (!name) {
        return misuse(node, "a property's name is NULL");
    }
    Property property = find_property(node->draft->type, name);
    if (!builder_begin_property(&scene->builder, node->draft, property, name, span_of(node))) {
        return RENDER_BAD_SCENE;
    }
    return assignment->setter(node, assignment->arguments);
}

static render_status set_property(const render_node *node, const char *property, Setter *setter,
                                  const void *arguments)
{
    return scene_edit(node ? node->scene : NULL, assign,
                      &(Assignment){node, property, setter, arguments});
}

static render_status null_argument(const render_node *node, const char *what)
{
    return misuse(node, "%s given for '%s' is NULL", what, property_name(node->draft->property));
}

static bool check_length(const render_node *node, size_t count)
{
    return builder_check_list_length(&node->scene->builder, span_of(node), (double)count);
}

static render_status set_value(const render_node *node, const void *value)
{
    return builder_status(builder_set_value(&node->scene->builder, node->draft,
                                            *(const Value *)value, span_of(node)));
}

render_status render_set_number(render_node *node, const char *property, double number)
{
    Value value = number_value(number);
    return set_property(node, property, set_value, &value);
}

render_status render_set_bool(render_node *node, const char *property, bool truth)
{
    Value value = bool_value(truth);
    return set_property(node, property, set_value, &value);
}

render_status render_set_vector(render_node *node, const char *property, double x, double y,
                                double z)
{
    Value value = {.kind = VALUE_FLOAT64_ARRAY, .count = 3, .numbers = (double[]){x, y, z}};
    return set_property(node, property, set_value, &value);
}

static render_status read_string(const render_node *node, const char *text, Value *value)
{
    if (!text) {
        return null_argument(node, "a string");
    }
    size_t length = strlen(text);
    *value = (Value){.kind = VALUE_STRING, .count = (uint32_t)length, .text = text};
    return builder_status(builder_check_text_length(&node->scene->builder, span_of(node), length));
}

static render_status set_string(const render_node *node, const void *text)
{
    Value value = {0};
    render_status status = read_string(node, text, &value);
    return status == RENDER_OK ? set_value(node, &value) : status;
}

render_status render_set_string(render_node *node, const char *property, const char *text)
{
    return set_property(node, property, set_string, text);
}

static render_status read_node(const render_node *owner, render_node *node, Value *value)
{
    render_status status = take_node(owner, node);
    if (status == RENDER_OK) {
        *value = node_value(node->finished);
    }
    return status;
}

static render_status set_node(const render_node *node, const void *argument)
{
    Value value = {0};
    render_status status = read_node(node, *(render_node *const *)argument, &value);
    return status == RENDER_OK ? set_value(node, &value) : status;
}

render_status render_set_node(render_node *node, const char *property, render_node *value)
{
    return set_property(node, property, set_node, &value);
}

typedef struct {
    render_number_type type;
    const void *numbers;
    size_t rows;
    size_t columns;
    bool is_ragged;
    const uint32_t *lengths;
} ArrayArguments;

static render_status set_array(const render_node *node, const void *arguments)
{
    static const ValueKind kinds[] = {
        [RENDER_FLOAT32] = VALUE_FLOAT32_ARRAY, [RENDER_FLOAT64] = VALUE_FLOAT64_ARRAY,
        [RENDER_INT32] = VALUE_INT32_ARRAY,     [RENDER_UINT32] = VALUE_UINT32_ARRAY,
        [RENDER_INT64] = VALUE_INT64_ARRAY,
    };
    const ArrayArguments *array = arguments;
    if ((size_t)array->type >= COUNT_OF(kinds)) {
        return misuse(node, "%d is no render_number_type", (int)array->type);
    }
    if (array->rows > 0 && (!array->numbers || (array->is_ragged && !array->lengths))) {
        return null_argument(node, "an array");
    }
    if (!check_length(node, array->rows) || !check_length(node, array->columns)) {
        return RENDER_BAD_SCENE;
    }
    for (size_t i = 0; array->is_ragged && i < array->rows; i++) {
        if (!check_length(node, array->lengths[i])) {
            return RENDER_BAD_SCENE;
        }
    }
    ValueKind kind = kinds[array->type];
    uint32_t count = (uint32_t)array->rows;
    if (!array->is_ragged && array->columns == 0) {
        return set_value(node, &(Value){.kind = kind, .count = count, .numbers = array->numbers});
    }
    PackedRows rows = {kind, array->numbers, array->lengths, (uint32_t)array->columns};
    return set_value(node, &(Value){.kind = VALUE_ROWS, .count = count, .rows = &rows});
}

render_status render_set_array(render_node *node, const char *property, render_number_type type,
                               const void *numbers, size_t rows, size_t columns)
{
    return set_property(node, property, set_array,
                        &(ArrayArguments){type, numbers, rows, columns, false, NULL});
}

render_status render_set_ragged_array(render_node *node, const char *property,
                                      render_number_type type, const void *numbers, size_t rows,
                                      const uint32_t *lengths)
{
    return set_property(node, property, set_array,
                        &(ArrayArguments){type, numbers, rows, 0, true, lengths});
}

static_assert((int)RENDER_PIXELS_UINT8 == PIXELS_U8 && (int)RENDER_PIXELS_UINT16 == PIXELS_U16 &&
                  (int)RENDER_PIXELS_FLOAT32 == PIXELS_FLOAT,
              "the public enum is cast to the inner one");

static render_status set_pixels(const render_node *node, const void *argument)
{
    const Pixels *pixels = argument;
    if ((size_t)pixels->type >= PIXEL_TYPE_COUNT) {
        return misuse(node, "%d is no render_pixel_type", (int)pixels->type);
    }
    if (!pixels->values) {
        return null_argument(node, "an array");
    }
    return set_value(node, &(Value){.kind = VALUE_PIXELS, .pixels = pixels});
}

render_status render_set_pixels(render_node *node, const char *property, render_pixel_type type,
                                const void *values, size_t height, size_t width, size_t channels)
{
    return set_property(node, property, set_pixels,
                        &(Pixels){(PixelType)type, height, width, channels, .values = values});
}

/* With both texts and nodes, each item is a pair. */
typedef struct {
    size_t count;
    bool has_texts;
    const char *const *texts;
    bool has_nodes;
    render_node *const *nodes;
} ListArguments;

/* `pair` is room for two values. */
static render_status read_item(const render_node *node, const ListArguments *list, size_t index,
                               Value *pair, Value *value)
{
    if (!list->has_nodes) {
        return read_string(node, list->texts[index], value);
    }
    if (!list->has_texts) {
        return read_node(node, list->nodes[index], value);
    }
    *value = list_value(pair, 2);
    render_status status = read_string(node, list->texts[index], &pair[0]);
    return status == RENDER_OK ? read_node(node, list->nodes[index], &pair[1]) : status;
}

static render_status set_list(const render_node *node, const void *arguments)
{
    const ListArguments *list = arguments;
    if (list->count > 0 &&
        ((list->has_texts && !list->texts) || (list->has_nodes && !list->nodes))) {
        return null_argument(node, "an array");
    }
    if (!check_length(node, list->count)) {
        return RENDER_BAD_SCENE;
    }
    Value *items = allocate(list->count, 3 * sizeof *items);
    Value *pairs = items + list->count;
    render_status status = RENDER_OK;
    for (size_t i = 0; status == RENDER_OK && i < list->count; i++) {
        status = read_item(node, list, i, pairs + 2 * i, &items[i]);
    }
    Value value = list_value(items, list->count);
    status = status == RENDER_OK ? set_value(node, &value) : status;
    release(items);
    return status;
}

render_status render_set_strings(render_node *node, const char *property, const char *const *texts,
                                 size_t count)
{
    return set_property(node, property, set_list,
                        &(ListArguments){count, true, texts, false, NULL});
}

render_status render_set_nodes(render_node *node, const char *property, render_node *const *values,
                               size_t count)
{
    return set_property(node, property, set_list,
                        &(ListArguments){count, false, NULL, true, values});
}

render_status render_set_named_nodes(render_node *node, const char *property,
                                     const char *const *names, render_node *const *values,
                                     size_t count)
{
    return set_property(node, property, set_list,
                        &(ListArguments){count, true, names, true, values});
}
