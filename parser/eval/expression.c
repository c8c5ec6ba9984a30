/* Expressions. */
#include "parser/eval/evaluator.h"

static Value evaluate_string(Evaluator *evaluator, const Ast *literal)
{
    const Source *source =
        sources_find(&evaluator->builder.description->sources, literal->span.start);
    return (Value){
        .kind = VALUE_STRING,
        .origin = source->index + 1,
        .count = literal->span.end - literal->span.start - 2,
        .text = source_at(source, literal->span.start + 1),
    };
}

static Value evaluate_list(Evaluator *evaluator, const Ast *list)
{
    Value *items = new_items(evaluator, list->span, list->count);
    size_t count = 0;
    for (const Ast *item = ast_child(list); item; item = ast_next(item)) {
        items[count++] = evaluate(evaluator, item);
    }
    return list_value(items, count);
}

bool evaluate_condition(Evaluator *evaluator, const Ast *expression)
{
    Value value = evaluate(evaluator, expression);
    if (value.kind != VALUE_BOOL) {
        fail_kind(evaluator, expression->span, "a condition", "true or false", value);
    }
    return value.truth;
}

Value evaluate_loop_list(Evaluator *evaluator, const Ast *expression)
{
    Value value = evaluate(evaluator, expression);
    if (value.kind != VALUE_LIST) {
        fail_kind(evaluator, expression->span, "what follows 'in'", "a list, such as range(n)",
                  value);
    }
    return value;
}

static Value evaluate_comprehension(Evaluator *evaluator, const Ast *comprehension)
{
    const Ast *element = ast_part(comprehension, 0);
    const Ast *name = ast_part(comprehension, 1);
    const Ast *condition = ast_next(ast_part(comprehension, 2));
    Value list = evaluate_loop_list(evaluator, ast_part(comprehension, 2));
    Value *items = new_items(evaluator, comprehension->span, list.count);
    size_t count = 0;
    for (uint32_t i = 0; i < list.count; i++) {
        spend_steps(evaluator, comprehension->span, 1);
        Scope scope = open_scope(evaluator);
        bind_name(evaluator, name->symbol, name->span, list.items[i]);
        if (!condition || evaluate_condition(evaluator, condition)) {
            items[count++] = close_scope_with(evaluator, scope, evaluate(evaluator, element));
        } else {
            close_scope(evaluator, scope);
        }
    }
    return list_value(items, count);
}

static Value evaluate_index(Evaluator *evaluator, const Ast *indexing)
{
    Value list = evaluate(evaluator, ast_part(indexing, 0));
    Value index = evaluate(evaluator, ast_part(indexing, 1));
    Span span = ast_part(indexing, 1)->span;
    if (list.kind != VALUE_LIST && is_texture(list)) {
        list = texture_components(evaluator, indexing->span, list, 3);
    }
    if (list.kind != VALUE_LIST) {
        fail_kind(evaluator, ast_part(indexing, 0)->span, "what stands before '['", "a list", list);
    }
    if (index.kind != VALUE_NUMBER || index.number != floor(index.number)) {
        fail_kind(evaluator, span, "an index", "a whole number", index);
    }
    if (index.number < 0 || index.number >= list.count) {
        fail_at(evaluator, span, "the index %.15g is outside a list of %u item%s; the first is 0",
                index.number, list.count, plural(list.count));
    }
    return list.items[(size_t)index.number];
}

static Value evaluate_component(Evaluator *evaluator, const Ast *selection)
{
    Value vector = evaluate(evaluator, ast_part(selection, 0));
    const Ast *name = ast_part(selection, 1);
    const char *letter = symbol_for(evaluator, name->symbol)->name;
    if (vector.kind != VALUE_LIST && vector.kind != VALUE_NUMBER && !is_texture(vector)) {
        fail_kind(evaluator, ast_part(selection, 0)->span, "what stands before '.'", "a vector",
                  vector);
    }
    if (letter[0] < 'x' || letter[1] != '\0') {
        fail_at(evaluator, name->span, "a vector has .x, .y and .z, but no .%s", letter);
    }
    if (vector.kind == VALUE_NUMBER) {
        return vector;
    }
    uint32_t axis = (uint32_t)(letter[0] - 'x');
    if (vector.kind == VALUE_NODE) {
        return texture_component(evaluator, selection->span, vector, axis);
    }
    if (axis >= vector.count) {
        fail_at(evaluator, name->span, "a list of %u item%s has no .%s", vector.count,
                plural(vector.count), letter);
    }
    return vector.items[axis];
}

static Value evaluate_binary(Evaluator *evaluator, const Ast *operation)
{
    Value left = evaluate(evaluator, ast_part(operation, 0));
    Value right = evaluate(evaluator, ast_part(operation, 1));
    return apply_operator(evaluator, operation, left, right);
}

static Value evaluate_compound(Evaluator *evaluator, const Ast *ast)
{
    switch (ast->kind) {
    case AST_STRING:
        return evaluate_string(evaluator, ast);
    case AST_TRUE:
    case AST_FALSE:
        return bool_value(ast->kind == AST_TRUE);
    case AST_LIST:
        return evaluate_list(evaluator, ast);
    case AST_COMPREHENSION:
        return evaluate_comprehension(evaluator, ast);
    case AST_NODE:
        return node_value(evaluate_node(evaluator, ast));
    case AST_CALL:
        return evaluate_call(evaluator, ast, false);
    case AST_INDEX:
        return evaluate_index(evaluator, ast);
    case AST_COMPONENT:
        return evaluate_component(evaluator, ast);
    case AST_NEGATE:
    case AST_PLUS:
        return apply_sign(evaluator, ast, evaluate(evaluator, ast_part(ast, 0)));
    case AST_NOT:
        return bool_value(!evaluate_condition(evaluator, ast_part(ast, 0)));
    case AST_CONDITIONAL:
        return evaluate(evaluator,
                        ast_part(ast, evaluate_condition(evaluator, ast_part(ast, 0)) ? 1 : 2));
    case AST_OR:
        return bool_value(evaluate_condition(evaluator, ast_part(ast, 0)) ||
                          evaluate_condition(evaluator, ast_part(ast, 1)));
    case AST_AND:
        return bool_value(evaluate_condition(evaluator, ast_part(ast, 0)) &&
                          evaluate_condition(evaluator, ast_part(ast, 1)));
    default:
        return evaluate_binary(evaluator, ast);
    }
}

/* Steps are counted here, but only loops and calls test the count, so that the limit's error points
 * at a loop or a call. */
Value evaluate(Evaluator *evaluator, const Ast *expression)
{
    evaluator->builder.steps++;
    if (expression->kind == AST_NUMBER) {
        return number_value(expression->number);
    }
    if (expression->kind == AST_NAME) {
        return look_up(evaluator, expression)->value;
    }
    descend(evaluator, expression->span);
    Value value = evaluate_compound(evaluator, expression);
    ascend(evaluator);
    return value;
}
