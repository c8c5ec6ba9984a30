/* Node expressions and property statements, which feed the builder. */
#include "parser/eval/evaluator.h"

void set_property(Evaluator *evaluator, const Ast *statement)
{
    Builder *builder = &evaluator->builder;
    NodeDraft *draft = evaluator->open_node;
    const Symbol *symbol = symbol_for(evaluator, statement->symbol);
    Span span = name_span(evaluator, statement);
    if (!draft) {
        fail_at(evaluator, span,
                "there is no node here to set '%s' on; to name a value, write 'let %s = ...'",
                symbol->name, symbol->name);
    }
    stop_unless(evaluator,
                builder_begin_property(builder, draft, symbol->property, symbol->name, span));
    const Ast *expression = ast_part(statement, 0);
    Value value = evaluate(evaluator, expression);
    stop_unless(evaluator, builder_set_value(builder, draft, value, expression->span));
}

const Node *evaluate_node(Evaluator *evaluator, const Ast *node)
{
    NodeType type = symbol_for(evaluator, node->symbol)->type;
    NodeDraft *draft = builder_begin_node(&evaluator->builder, type, name_span(evaluator, node));
    stop_unless(evaluator, draft);
    NodeDraft *outer = evaluator->open_node;
    Scope scope = open_scope(evaluator);
    evaluator->open_node = draft;
    run_statements(evaluator, node);
    evaluator->open_node = outer;
    close_scope(evaluator, scope);
    const Node *finished = builder_finish_node(&evaluator->builder, draft);
    stop_unless(evaluator, finished);
    return finished;
}

void place_value(Evaluator *evaluator, Span span, Value value)
{
    if (value.kind == VALUE_NODE) {
        stop_unless(evaluator, builder_place_node(&evaluator->builder, evaluator->open_node,
                                                  value.node, span));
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
