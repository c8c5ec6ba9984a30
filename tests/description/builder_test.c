/* The builder on its own, fed as an importer would feed it. */
#include "src/description/builder/convert.h"
#include "tests/parser/language.h"

static Builder builder;
static const Outcome *outcome;

static void set_up(void)
{
    outcome = new_outcome();
    builder_init(&builder, description_create("import"));
}

static void tear_down(void)
{
    builder_free(&builder);
    description_free(builder.description);
}

TestSuite(builder, .init = set_up, .fini = tear_down);

static const Source *add_source(const char *name, const char *text)
{
    return sources_add_text(&builder.description->sources, SOURCE_FILE, name, text);
}

static Span span_of(const Source *source, const char *word)
{
    uint32_t start = source->base + (uint32_t)(strstr(source->text, word) - source->text);
    return (Span){start, start + (uint32_t)strlen(word)};
}

static const Node *plain_node(NodeType type, Span span)
{
    return builder_finish_node(&builder, builder_begin_node(&builder, type, span));
}

static Setting converted(const Field *field, Value value)
{
    Setting setting = {.property = PROP_NAME};
    cr_assert(convert_value(&builder, field, value, &setting), "%s", outcome->output);
    return setting;
}

Test(builder, an_error_is_at_the_front_ends_own_line_and_column)
{
    const Source *outer = add_source("a.pbrt", "Include \"b.pbrt\"");
    const Source *inner = add_source("b.pbrt", "\nShape \"sphere\" \"float radius\" -2");
    trace_stack_push(&builder.traces, NULL, span_of(outer, "Include"));
    NodeDraft *draft = builder_begin_node(&builder, NODE_SPHERE, span_of(inner, "Shape"));
    cr_assert(
        builder_begin_property(&builder, draft, PROP_RADIUS, "radius", span_of(inner, "radius")));
    cr_expect_not(builder_set_value(&builder, draft, number_value(-2), span_of(inner, "-2")));
    expect_shown(outcome, "b.pbrt:2:31: error: 'radius' must be at least 0, not -2\n");
    expect_shown(outcome, "a.pbrt:1:1: note: in the file included from here\n");
}

Test(builder, a_files_own_camera_overrides_an_included_one)
{
    const Source *outer = add_source("a.pbrt", "Camera");
    const Source *inner = add_source("b.pbrt", "Camera");
    const Node *own = plain_node(NODE_CAMERA, span_of(outer, "Camera"));
    const Node *included = plain_node(NODE_CAMERA, span_of(inner, "Camera"));
    FileScope scopes[2];
    builder_begin_file(&builder, &scopes[0], outer);
    cr_assert(builder_place_node(&builder, NULL, own, node_place(own).span));
    builder_begin_file(&builder, &scopes[1], inner);
    cr_assert(builder_place_node(&builder, NULL, included, node_place(included).span));
    builder_end_file(&builder);
    builder_end_file(&builder);
    cr_assert(builder_finish_scene(&builder));
    cr_expect_eq(description_camera(builder.description), own);
    size_t count = 0;
    cr_expect_str_eq(description_files(builder.description, &count)[1], "b.pbrt");
    cr_expect_eq(count, 2);
}

/* These kinds are tried on rows made here, whether or not the table has one. */
Test(builder, choice_lists_named_nodes_and_alternatives)
{
    Value material = node_value(plain_node(NODE_DIFFUSE, (Span){0}));
    Value word = {.kind = VALUE_STRING, .count = 1, .text = "cd"};
    Value pair = list_value((Value[]){word, material}, 2);

    Field choices = {KIND_CHOICE_LIST, .choices = (const char *const[]){"a", "b", "c", NULL}};
    cr_expect_eq(converted(&choices, list_value(&word, 1)).number, 4);

    Field pairs = {KIND_NAMED_NODES, .classes = CLASS_MATERIAL};
    Setting named = converted(&pairs, list_value(&pair, 1));
    cr_expect_str_eq(named.named_nodes[0].name, "c");
    cr_expect_eq(named.named_nodes[0].node, material.node);

    Field either = {KIND_VECTOR2, .classes = CLASS_MATERIAL};
    cr_expect_eq(converted(&either, material).node, material.node);
    cr_expect_eq(converted(&either, number_value(3)).numbers[1], 3);
    cr_expect_str_eq(field_words(&either).text, "two numbers or a material");
}

Test(builder, a_packed_array_need_not_be_aligned)
{
    _Alignas(double) char bytes[1 + 6 * sizeof(double)];
    memcpy(bytes + 1, (double[]){1, 2, 3, 4, 5, 6}, sizeof bytes - 1);
    PackedRows rows = {VALUE_FLOAT64_ARRAY, bytes + 1, NULL, 3};
    Setting setting = converted(field_of(NODE_POINTS, PROP_POSITIONS),
                                (Value){.kind = VALUE_ROWS, .count = 2, .rows = &rows});
    cr_expect_eq(setting.count, 2);
    cr_expect_arr_eq(setting.numbers, bytes + 1, sizeof bytes - 1);
}
