/* Making nodes, and adding them to groups and to the scene. A node's settings and children gather
 * on stacks while its statements run, and are then copied to memory of just the right size. */
#include <string.h>

#include "parser/eval/evaluator.h"
#include "parser/syntax/tree_check.h"
#include "src/description/node_rules.h"

enum { PLACEABLE = CLASS_FILM | CLASS_CAMERA | CLASS_INTEGRATOR | CLASS_SHAPE | CLASS_LIGHT };

void set_property(Evaluator *evaluator, const Ast *statement)
{
    const Symbol symbol = *symbol_for(evaluator, statement->symbol);
    Span span = name_span(evaluator, statement);
    if (!evaluator->open_node) {
        fail_at(evaluator, span,
                "there is no node here to set '%s' on; to name a value, write 'let %s = ...'",
                symbol.name, symbol.name);
    }
    NodeType type = evaluator->open_node->type;
    const Field *field = field_of(type, symbol.property);
    if (field->kind == KIND_NONE) {
        report_unknown_property(diagnostics_of(evaluator), place_of(evaluator, span), type,
                                symbol.name);
        stop(evaluator);
    }
    const Setting *earlier = open_setting(evaluator, symbol.property);
    if (earlier) {
        complain_at(evaluator, span, "'%s' is set twice", symbol.name);
        note_at(diagnostics_of(evaluator), earlier->span, "it was first set here");
        stop(evaluator);
    }
    const Ast *expression = ast_part(statement, 0);
    Value value = evaluate(evaluator, expression);
    Setting setting = convert_value(evaluator, symbol.property, field, expression->span, value);
    array_push(&evaluator->settings, setting);
}

static void gather_children(Evaluator *evaluator, Span span, size_t first)
{
    Evaluation *result = evaluator->result;
    size_t count = result->nodes.count - first;
    if (count > 0) {
        size_t size = count * sizeof(const Node *);
        Setting setting = {
            .property = PROP_CHILDREN,
            .holds = HOLDS_CHILDREN,
            .count = (uint32_t)count,
            .span = span,
            .children = memcpy(keep(evaluator, span, size), result->nodes.items + first, size),
        };
        array_push(&evaluator->settings, setting);
        result->nodes.count = first;
    }
}

static void inherit(Node *node, const Node *part)
{
    node->height = part->height < node->height ? node->height : part->height + 1;
    node->leads_to_setup |= part->leads_to_setup;
}

static void summarize_parts(Node *node)
{
    node->height = 1;
    node->leads_to_setup = setup_kind(node_table[node->type].class) != SETUP_COUNT;
    for (size_t i = 0; i < node->setting_count; i++) {
        const Setting *setting = &node->settings[i];
        if (setting->holds == HOLDS_NODE) {
            inherit(node, setting->node);
        }
        for (uint32_t j = 0; setting->holds == HOLDS_CHILDREN && j < setting->count; j++) {
            inherit(node, setting->children[j]);
        }
    }
}

static const Node *finish_node(Evaluator *evaluator, Span span, const OpenNode *open)
{
    size_t count = evaluator->settings.count - open->first_setting;
    Node *node = keep(evaluator, span, sizeof(Node) + count * sizeof(Setting));
    node->type = (uint16_t)open->type;
    node->setting_count = (uint16_t)count;
    node->place = place_of(evaluator, span);
    for (size_t i = 0; i < count; i++) {
        node->settings[i] = evaluator->settings.items[open->first_setting + i];
    }
    evaluator->settings.count = open->first_setting;
    summarize_parts(node);
    /* Whoever walks the nodes may then recurse without a check of its own. */
    if (node->height > LIMIT_DEPTH) {
        fail_at(evaluator, span, "nodes are nested past the limit of %d levels", LIMIT_DEPTH);
    }
    if (!check_node_rules(diagnostics_of(evaluator), node)) {
        stop(evaluator);
    }
    return node;
}

static void check_node_count(Evaluator *evaluator, Span span, size_t count)
{
    if (count > LIMIT_NODES) {
        fail_at(evaluator, span, "the scene is past the limit of %d nodes", LIMIT_NODES);
    }
}

const Node *build_node(Evaluator *evaluator, const Ast *node)
{
    Span span = name_span(evaluator, node);
    check_node_count(evaluator, span, ++evaluator->nodes_made);
    const OpenNode *outer = evaluator->open_node;
    OpenNode open = {symbol_for(evaluator, node->symbol)->type, evaluator->settings.count};
    size_t first_child = evaluator->result->nodes.count;
    Scope scope = open_scope(evaluator);
    evaluator->open_node = &open;
    run_statements(evaluator, node);
    evaluator->open_node = outer;
    close_scope(evaluator, scope);
    gather_children(evaluator, span, first_child);
    return finish_node(evaluator, span, &open);
}

/* "; write material = diffuse { ... }", if the type has a property that takes such a node. */
static Phrase property_advice(NodeType type, const Node *node)
{
    for (Property property = PROP_NONE; property < PROPERTY_COUNT; property++) {
        if (field_of(type, property)->classes & node_class(node)) {
            return phrase("; write %s = %s { ... }", property_name(property),
                          node_type_name(node->type));
        }
    }
    return (Phrase){0};
}

__attribute__((noinline)) static _Noreturn void fail_misplaced(Evaluator *evaluator, Span span,
                                                               const Node *node)
{
    const OpenNode *open = evaluator->open_node;
    Phrase what = class_words(node_class(node));
    if (!open) {
        fail_at(evaluator, span, "%s cannot stand alone; give it to a node as a property",
                what.text);
    }
    const char *outer = node_type_name(open->type);
    Phrase advice = property_advice(open->type, node);
    fail_at(evaluator, span, "%s cannot stand alone inside %s %s%s", what.text, article_for(outer),
            outer,
            advice.text[0] || open->type == NODE_GROUP ? advice.text
                                                       : "; only a group holds nodes");
}

static void place_node(Evaluator *evaluator, Span span, const Node *node)
{
    const OpenNode *open = evaluator->open_node;
    NodeClass class = node_table[node->type].class;
    if (!(class & PLACEABLE) || (open && open->type != NODE_GROUP)) {
        fail_misplaced(evaluator, span, node);
    }
    check_node_count(evaluator, span, evaluator->result->nodes.count + 1);
    if (!open && node->leads_to_setup) {
        offer_setup(evaluator, span, node);
    }
    if (open || setup_kind(class) == SETUP_COUNT) {
        array_push(&evaluator->result->nodes, node);
    }
}

void place_value(Evaluator *evaluator, Span span, Value value)
{
    if (value.kind == VALUE_NODE) {
        place_node(evaluator, span, value.node);
    } else if (value.kind == VALUE_LIST) {
        spend_steps(evaluator, span, value.count);
        descend(evaluator, span);
        for (uint32_t i = 0; i < value.count; i++) {
            place_value(evaluator, span, value.items[i]);
        }
        ascend(evaluator);
    } else {
        fail_kind(evaluator, span, "a value that stands alone", "a node or a list of nodes", value);
    }
}
