/* Making nodes for a front end: the builder's calls, with a failure that lasts. */
#include <math.h>

#include "src/base/path.h"
#include "src/description/builder/texture_math.h"
#include "src/description/node_table.h"
#include "src/import/scene/importer_state.h"

enum { MATRIX_SIZE = 16 };

static bool is_open(Draft draft)
{
    return draft.node && !draft.importer->has_failed;
}

Draft draft_begin(Importer *importer, NodeType type, Span span)
{
    Draft draft = {.importer = importer, .span = span};
    Builder *builder = &importer->builder;
    if (!importer->has_failed && importer_check(importer, builder_spend_steps(builder, span, 1))) {
        draft.node = builder_begin_node(builder, type, span);
        importer_check(importer, draft.node);
    }
    return draft;
}

static void unset(NodeDraft *node, Property property)
{
    for (size_t i = 0; i < node->settings.count; i++) {
        if (node->settings.items[i].property == property) {
            node->settings.items[i] = node->settings.items[--node->settings.count];
        }
    }
}

void draft_value(Draft draft, Property property, Value value)
{
    if (!is_open(draft)) {
        return;
    }
    Builder *builder = &draft.importer->builder;
    const char *name = property_name(property);
    unset(draft.node, property);
    importer_check(draft.importer,
                   builder_begin_property(builder, draft.node, property, name, draft.span) &&
                       builder_set_value(builder, draft.node, value, draft.span));
}

/* Rounding in a conversion of colours is not worth a warning. */
#define SLIGHT_EXCESS 1e-4

static void clamp_to_range(Draft draft, Property property, double *numbers, size_t count)
{
    Range range = field_of(draft.node->type, property)->range;
    if (range.kind != RANGE_FROM_TO && range.kind != RANGE_AT_LEAST) {
        return;
    }
    double high = range.kind == RANGE_FROM_TO ? range.high : HUGE_VAL;
    double excess = 0;
    for (size_t i = 0; i < count && !isnan(numbers[i]); i++) {
        double clamped = fmin(fmax(numbers[i], range.low), high);
        excess = fmax(excess, fabs(numbers[i] - clamped));
        numbers[i] = clamped;
    }
    if (excess > SLIGHT_EXCESS) {
        importer_warn(draft.importer, draft.span, "the '%s' of %s is clamped to be %s",
                      property_name(property), node_type_name(draft.node->type),
                      range_words(range).text);
    }
}

void draft_number(Draft draft, Property property, double number)
{
    if (is_open(draft)) {
        clamp_to_range(draft, property, &number, 1);
        draft_value(draft, property, number_value(number));
    }
}

void draft_numbers(Draft draft, Property property, const double *numbers, size_t count)
{
    double clamped[MATRIX_SIZE];
    if (is_open(draft) && count <= MATRIX_SIZE) {
        numbers = memcpy(clamped, numbers, count * sizeof *numbers);
        clamp_to_range(draft, property, clamped, count);
    }
    draft_value(draft, property,
                (Value){.kind = VALUE_FLOAT64_ARRAY, .count = (uint32_t)count, .numbers = numbers});
}

void draft_bool(Draft draft, Property property, bool truth)
{
    draft_value(draft, property, bool_value(truth));
}

void draft_string(Draft draft, Property property, const char *text)
{
    draft_value(draft, property, string_value(text));
}

void draft_pixels(Draft draft, Property property, const Pixels *pixels)
{
    draft_value(draft, property, (Value){.kind = VALUE_PIXELS, .pixels = pixels});
}

/* The commonest transforms are set as a person would set them, for --convert to show. */
void draft_matrix(Draft draft, const double *matrix)
{
    bool only_scales_and_moves = is_open(draft) && draft.node->type != NODE_CAMERA;
    for (int i = 0; i < MATRIX_SIZE; i++) {
        bool is_free = i / 4 < 3 && (i / 4 == i % 4 || i % 4 == 3);
        only_scales_and_moves &= is_free || matrix[i] == (i / 4 == i % 4);
    }
    if (!only_scales_and_moves) {
        draft_numbers(draft, PROP_MATRIX, matrix, MATRIX_SIZE);
        return;
    }
    if (matrix[0] != 1 || matrix[5] != 1 || matrix[10] != 1) {
        draft_vector(draft, PROP_SCALE, (double[]){matrix[0], matrix[5], matrix[10]});
    }
    if (matrix[3] != 0 || matrix[7] != 0 || matrix[11] != 0) {
        draft_vector(draft, PROP_TRANSLATE,
                     (double[]){matrix[3] + 0.0, matrix[7] + 0.0, matrix[11] + 0.0});
    }
}

void draft_node(Draft draft, Property property, const Node *node)
{
    if (node) {
        draft_value(draft, property, node_value(node));
    }
}

/* The node holds a name that is relative to the main file, so that a scene's fingerprint is the
 * same wherever its folder lies. */
void draft_file(Draft draft, Property property, const char *name)
{
    const char *path = importer_require(draft.importer, name, draft.span);
    if (!path) {
        return;
    }
    const Source *main_file = draft.importer->files.open.items[0];
    char *relative = path_relative(main_file->folder, path);
    Value value = string_value(relative);
    value.origin = (main_file->index + 1) & 0xFFFFFFu;
    draft_value(draft, property, value);
    release(relative);
}

void draft_rows(Draft draft, Property property, ValueKind kind, const void *numbers, size_t rows,
                uint32_t columns)
{
    Importer *importer = draft.importer;
    PackedRows packed = {.row_kind = kind, .numbers = numbers, .columns = columns};
    if (is_open(draft) &&
        importer_check(importer,
                       builder_check_list_length(&importer->builder, draft.span, (double)rows))) {
        draft_value(draft, property,
                    (Value){.kind = VALUE_ROWS, .count = (uint32_t)rows, .rows = &packed});
    }
}

void draft_child(Draft draft, const Node *child)
{
    if (child && is_open(draft)) {
        importer_check(draft.importer, builder_place_node(&draft.importer->builder, draft.node,
                                                          child, child->place.span));
    }
}

const Node *draft_finish(Draft draft)
{
    if (!is_open(draft)) {
        return NULL;
    }
    const Node *node = builder_finish_node(&draft.importer->builder, draft.node);
    importer_check(draft.importer, node);
    return node;
}

const Node *importer_apply(Importer *importer, Operation operation, const Value *operands,
                           Span span)
{
    if (importer->has_failed) {
        return NULL;
    }
    const Node *node = builder_apply(&importer->builder, operation, operands, span);
    importer_check(importer, node);
    return node;
}
