/* `param`, and the -D options and jobs that override it. */
#include <string.h>

#include "parser/eval/evaluator.h"

/* Of several -D options for one name the last counts, as with a compiler's. */
static Definition *take_definition(Program *program, SymbolId name)
{
    Definition *found = NULL;
    for (size_t i = 0; i < program->definitions.count; i++) {
        if (program->definitions.items[i].name == name) {
            found = &program->definitions.items[i];
            found->used = true;
        }
    }
    return found;
}

/* Text in quotes is an expression whatever the default, since no string can hold a quote. */
static bool is_quoted(const char *text)
{
    return text[0] == '"' && strchr(text + 1, '"') == text + strlen(text) - 1;
}

static Value defined_value(Evaluator *evaluator, Definition *definition, bool wants_string)
{
    if (definition->node) {
        return node_value(definition->node);
    }
    if (definition->is_of_job ? definition->is_string
                              : wants_string && !is_quoted(definition->value)) {
        return (Value){
            .kind = VALUE_STRING,
            .origin = definition->unit->source->index + 1,
            .count = (uint32_t)strlen(definition->value),
            .text = definition->value,
        };
    }
    evaluator->failure_status = definition->is_of_job ? STATUS_BAD_SCENE : STATUS_BAD_COMMAND;
    if (!program_parse_definition(evaluator->program, definition)) {
        stop(evaluator);
    }
    Value value = evaluate(evaluator, definition->unit->root);
    evaluator->failure_status = STATUS_BAD_SCENE;
    return value;
}

static void add_param(Evaluator *evaluator, const Ast *statement)
{
    SymbolId name = ast_part(statement, 0)->symbol;
    Span span = statement->span;
    Value value = evaluate(evaluator, ast_part(statement, 1));
    Definition *definition = take_definition(evaluator->program, name);
    if (definition) {
        value = defined_value(evaluator, definition, value.kind == VALUE_STRING);
    }
    /* The file may be included in a block, and declare the param again after that has ended. */
    value = keep_value(evaluator, span, value);
    Param param = {
        .name = symbol_for(evaluator, name)->name,
        .value = keep_value(evaluator, span, value_text(evaluator, span, value)).text,
    };
    map_put(&evaluator->param_by_name, &name, sizeof name, (uint32_t)evaluator->param_values.count);
    array_push(&evaluator->param_values, value);
    record_name(evaluator, name, value);
    array_push(&evaluator->builder.description->params, param);
}

void declare_param(Evaluator *evaluator, const Ast *statement)
{
    const Ast *name = ast_part(statement, 0);
    uint32_t index = 0;
    if (!map_find(&evaluator->param_by_name, &name->symbol, sizeof name->symbol, &index)) {
        add_param(evaluator, statement);
        index = (uint32_t)evaluator->param_values.count - 1;
    }
    bind_name(evaluator, name->symbol, name->span, evaluator->param_values.items[index]);
}
