/* Whatever fits on the rest of its line is written there. Anything else is written again, with a
 * line for each of its parts. */
#include "src/convert/node_text.h"

#include <string.h>

#include "src/convert/companions.h"
#include "src/convert/decompose.h"
#include "src/convert/value_text.h"
#include "src/description/node_table.h"

typedef struct {
    Text *text;
    const Outline *outline;
    const SceneOverrides *overrides;
    size_t line_end; /* the count of text at which an attempt at one line has failed */
} Printer;

/* A node's settings as they are written, with the numbers of those that are made up. */
typedef struct {
    Setting items[PROPERTY_COUNT];
    size_t count;
    TransformParts parts;
    double numbers[16];
} Settings;

/* In the order of --describe, but with the name first. */
static int rank_of(Property property)
{
    return property == PROP_NAME ? 0 : (int)property;
}

/* Replaces any earlier setting of the property. */
static void put_setting(Settings *settings, Setting setting)
{
    size_t at = 0;
    while (at < settings->count &&
           rank_of(settings->items[at].property) < rank_of(setting.property)) {
        at++;
    }
    if (at == settings->count || settings->items[at].property != setting.property) {
        memmove(&settings->items[at + 1], &settings->items[at],
                (settings->count++ - at) * sizeof setting);
    }
    settings->items[at] = setting;
}

static void put_numbers(Settings *settings, Property property, const double *numbers)
{
    put_setting(settings,
                (Setting){.property = property, .holds = HOLDS_NUMBERS, .numbers = numbers});
}

static void put_number(Settings *settings, Property property, double number)
{
    put_setting(settings, (Setting){.property = property, .holds = HOLDS_NUMBER, .number = number});
}

static void put_transform(Settings *settings, const double *matrix)
{
    if (decompose_exactly(matrix, &settings->parts)) {
        put_numbers(settings, PROP_SCALE, settings->parts.scale);
        put_numbers(settings, PROP_ROTATE, settings->parts.rotate);
        put_numbers(settings, PROP_TRANSLATE, settings->parts.translate);
    } else {
        tidy_matrix(matrix, settings->numbers);
        put_numbers(settings, PROP_MATRIX, settings->numbers);
    }
}

static void put_overrides(Settings *settings, const SceneOverrides *overrides)
{
    if (overrides->width > 0) {
        settings->numbers[0] = overrides->width;
        settings->numbers[1] = overrides->height;
        put_numbers(settings, PROP_SIZE, settings->numbers);
    }
    if (overrides->samples > 0) {
        put_number(settings, PROP_SAMPLES, overrides->samples);
    }
    if (overrides->has_seed) {
        put_number(settings, PROP_SEED, overrides->seed);
    }
}

static void drop_defaults(Settings *settings, NodeType type)
{
    size_t kept = 0;
    for (size_t i = 0; i < settings->count; i++) {
        if (!is_default(type, &settings->items[i])) {
            settings->items[kept++] = settings->items[i];
        }
    }
    settings->count = kept;
}

static void gather_settings(const Printer *printer, const Node *node, Settings *settings)
{
    const char *file = outline_entry(printer->outline, node)->file;
    settings->count = 0;
    for (size_t i = 0; i < node->setting_count; i++) {
        const Setting *setting = &node->settings[i];
        if (setting->property == PROP_MATRIX && node_class(node) == CLASS_SHAPE) {
            put_transform(settings, setting->numbers);
        } else if (setting->property != PROP_CHILDREN &&
                   !(file && goes_in_companion(node, setting->property))) {
            put_setting(settings, *setting);
        }
    }
    if (file) {
        put_setting(settings,
                    (Setting){.property = file_property(node), .holds = HOLDS_OTHER, .text = file});
    }
    if (node_type(node) == NODE_FILM) {
        put_overrides(settings, printer->overrides);
    }
    drop_defaults(settings, node_type(node));
}

/* Layout */

/* Writes a node, or the value of one of its settings. */
typedef void Writer(Printer *printer, const Node *node, const Setting *setting, int indent);

static bool has_overflowed(const Printer *printer, int indent)
{
    return indent == ONE_LINE && printer->text->count > printer->line_end;
}

static void write_to_fit(Printer *printer, Writer *write, const Node *node, const Setting *setting,
                         int indent)
{
    Text *text = printer->text;
    size_t start = text->count;
    if (indent != ONE_LINE) {
        const char *line_break = memrchr(text->items, '\n', start);
        printer->line_end = (line_break ? (size_t)(line_break - text->items) + 1 : 0) + LINE_WIDTH;
    }
    write(printer, node, setting, ONE_LINE);
    if (indent != ONE_LINE && text->count > printer->line_end) {
        text->count = start;
        write(printer, node, setting, indent);
    }
}

/* Comes before each part of a node or a list. `mark` goes between the parts on one line. */
static void begin_part(Printer *printer, const char *mark, int indent)
{
    if (indent == ONE_LINE) {
        text_append(printer->text, "%s", mark);
    } else {
        write_line_break(printer->text, indent + 1);
    }
}

static void end_parts(Printer *printer, const char *mark, int indent)
{
    if (indent != ONE_LINE) {
        write_line_break(printer->text, indent);
        mark += mark[0] == ' ';
    }
    text_append(printer->text, "%s", mark);
}

static int deeper(int indent)
{
    return indent == ONE_LINE ? ONE_LINE : indent + 1;
}

/* Nodes */

static void write_definition(Printer *printer, const Node *node, const Setting *unused, int indent);

static void write_node(Printer *printer, const Node *node, int indent)
{
    const char *name = outline_entry(printer->outline, node)->name;
    if (name) {
        text_append(printer->text, "%s", name);
    } else {
        write_to_fit(printer, write_definition, node, NULL, indent);
    }
}

static void write_node_list(Printer *printer, const Setting *setting, int indent)
{
    Text *text = printer->text;
    text_append(text, "[");
    for (uint32_t i = 0; i < setting->count && !has_overflowed(printer, indent); i++) {
        text_append(text, "%s", i > 0 ? "," : "");
        begin_part(printer, i > 0 ? " " : "", indent);
        if (setting->holds == HOLDS_CHILDREN) {
            write_node(printer, setting->children[i], deeper(indent));
            continue;
        }
        text_append(text, "[");
        write_string(text, setting->named_nodes[i].name);
        text_append(text, ", ");
        write_node(printer, setting->named_nodes[i].node, deeper(indent));
        text_append(text, "]");
    }
    end_parts(printer, "]", indent);
}

static void write_value(Printer *printer, const Node *node, const Setting *setting, int indent)
{
    if (setting->holds == HOLDS_NODE) {
        write_node(printer, setting->node, indent);
    } else if (setting->holds == HOLDS_CHILDREN ||
               field_of(node->type, setting->property)->kind == KIND_NAMED_NODES) {
        write_node_list(printer, setting, indent);
    } else {
        write_plain_value(printer->text, node_type(node), setting, indent);
    }
}

/* How the language's own syntax makes a `math` node, if it can. */
typedef enum { FORM_NODE, FORM_INFIX, FORM_CALL, FORM_COMPONENT } Form;

static Operation operation_of(const Node *math)
{
    return (Operation)node_choice(math, PROP_OPERATION);
}

/* An operator on plain numbers makes no node, nor does a component of a scalar. */
static Form form_of(const Node *node)
{
    Operation operation = operation_of(node);
    if (node_type(node) != NODE_MATH || node_height(node) == 1 || operation == OPERATION_VECTOR) {
        return FORM_NODE;
    }
    if (operation >= OPERATION_X && operation <= OPERATION_Z) {
        return node_node(node, PROP_A)->is_scalar ? FORM_NODE : FORM_COMPONENT;
    }
    return operation <= OPERATION_MODULO ? FORM_INFIX : FORM_CALL;
}

static int precedence(const Node *math)
{
    if (form_of(math) != FORM_INFIX) {
        return 3;
    }
    return operation_of(math) <= OPERATION_SUBTRACT ? 1 : 2;
}

/* Operators bind to the left. */
static void write_operand(Printer *printer, const Node *math, uint32_t index, int indent)
{
    const Node *operand = node_node(math, operand_property(index));
    bool has_brackets = operand && form_of(math) != FORM_CALL &&
                        !outline_entry(printer->outline, operand)->name &&
                        precedence(operand) < precedence(math) + (int)index;
    text_append(printer->text, "%s", has_brackets ? "(" : "");
    write_value(printer, math, node_setting(math, operand_property(index)), indent);
    text_append(printer->text, "%s", has_brackets ? ")" : "");
}

static void write_expression(Printer *printer, const Node *math, int indent)
{
    const char *name = field_of(NODE_MATH, PROP_OPERATION)->choices[operation_of(math)];
    if (form_of(math) == FORM_CALL) {
        text_append(printer->text, "%s(", name);
        for (uint32_t i = 0; i < operand_count(operation_of(math)); i++) {
            text_append(printer->text, "%s", i > 0 ? "," : "");
            begin_part(printer, i > 0 ? " " : "", indent);
            write_operand(printer, math, i, deeper(indent));
        }
        end_parts(printer, ")", indent);
        return;
    }
    write_operand(printer, math, 0, indent);
    if (form_of(math) == FORM_COMPONENT) {
        text_append(printer->text, ".%s", name);
        return;
    }
    text_append(printer->text, " %s ", name);
    write_operand(printer, math, 1, indent);
}

static void write_definition(Printer *printer, const Node *node, const Setting *unused, int indent)
{
    (void)unused;
    if (form_of(node) != FORM_NODE) {
        write_expression(printer, node, indent);
        return;
    }
    Settings settings;
    gather_settings(printer, node, &settings);
    text_append(printer->text, "%s {", node_type_name(node_type(node)));
    size_t parts = 0;
    for (size_t i = 0; i < settings.count && !has_overflowed(printer, indent); i++) {
        begin_part(printer, parts++ > 0 ? "; " : " ", indent);
        text_append(printer->text, "%s = ", property_name(settings.items[i].property));
        write_to_fit(printer, write_value, node, &settings.items[i], deeper(indent));
    }
    NodeList children = node_children(node);
    for (size_t i = 0; i < children.count && !has_overflowed(printer, indent); i++) {
        if (outline_keeps_child(printer->outline, node, children.items[i])) {
            begin_part(printer, parts++ > 0 ? "; " : " ", indent);
            write_node(printer, children.items[i], deeper(indent));
        }
    }
    end_parts(printer, parts > 0 ? " }" : "}", indent);
}

/* Statements */

/* Whether the name has lost more than its punctuation. */
static bool has_foreign_letters(const char *name)
{
    while (*name && (unsigned char)*name < 0x80) {
        name++;
    }
    return *name != '\0';
}

static void write_let(Printer *printer, const OutlineEntry *entry)
{
    if (entry->given_name && has_foreign_letters(entry->given_name)) {
        write_comment(printer->text, entry->given_name);
        text_append(printer->text, "\n");
    }
    text_append(printer->text, "let %s = ", entry->name);
    write_to_fit(printer, write_definition, entry->node, NULL, 0);
    text_append(printer->text, "\n");
}

static bool is_plain_default(const Printer *printer, const Node *node)
{
    Settings settings;
    if (node_type(node) != NODE_FILM && node_type(node) != NODE_PATH) {
        return false;
    }
    gather_settings(printer, node, &settings);
    return settings.count == 0 && !outline_entry(printer->outline, node)->name;
}

static void end_paragraph(Text *text)
{
    if (text->count >= 2 && text->items[text->count - 2] != '\n') {
        text_append(text, "\n");
    }
}

/* A run of the outline's entries, and one of its top-level nodes. */
typedef struct {
    size_t first_entry, end_entry;
    size_t first_node, end_node;
} Section;

/* Materials, textures and media hold no shapes, so their names can all come before the shapes'. */
static void write_section(Printer *printer, Section section)
{
    const Outline *outline = printer->outline;
    for (int wants_shapes = 0; wants_shapes <= 1; wants_shapes++) {
        for (size_t i = section.first_entry; i < section.end_entry; i++) {
            const OutlineEntry *entry = &outline->entries.items[i];
            if (entry->name && (node_class(entry->node) == CLASS_SHAPE) == wants_shapes) {
                write_let(printer, entry);
            }
        }
        end_paragraph(printer->text);
    }
    for (size_t i = section.first_node; i < section.end_node; i++) {
        if (!is_plain_default(printer, outline->top_level.items[i])) {
            write_node(printer, outline->top_level.items[i], 0);
            text_append(printer->text, "\n");
        }
    }
}

/* The film, the integrator and the camera come first, since they are edited most. */
void write_statements(Text *text, const Outline *outline, const SceneOverrides *overrides)
{
    Printer printer = {.text = text, .outline = outline, .overrides = overrides};
    Section view = {0};
    while (view.end_node < outline->top_level.count &&
           (node_class(outline->top_level.items[view.end_node]) & SINGLETON_CLASSES)) {
        const Node *node = outline->top_level.items[view.end_node++];
        view.end_entry = (size_t)(outline_entry(outline, node) - outline->entries.items) + 1;
    }
    write_section(&printer, view);
    end_paragraph(text);
    write_section(&printer, (Section){view.end_entry, outline->entries.count, view.end_node,
                                      outline->top_level.count});
}
