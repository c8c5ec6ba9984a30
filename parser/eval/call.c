/* Calls: matching arguments to parameters, and running the function in the scope that defined it.
 */
#include "parser/builtins/builtins.h"

/* A call's approximate cost in steps, beyond its arguments and body. */
enum { STEPS_TO_CALL = 4 };

static const char *function_name(const Evaluator *evaluator, const Ast *function)
{
    return symbol_for(evaluator, ast_part(function, 0)->symbol)->name;
}

static const Ast *first_parameter(const Ast *function)
{
    return ast_next(ast_part(function, 1));
}

static _Noreturn void stop_showing(Evaluator *evaluator, const Ast *function)
{
    note_at(diagnostics_of(evaluator), ast_part(function, 0)->span, "'%s' is defined here",
            function_name(evaluator, function));
    stop(evaluator);
}

__attribute__((noinline)) static _Noreturn void
fail_unknown_parameter(Evaluator *evaluator, const Ast *function, const Ast *argument)
{
    Suggestion suggestion = {.written = symbol_for(evaluator, argument->symbol)->name};
    for (const Ast *item = first_parameter(function); item; item = ast_next(item)) {
        suggestion_consider(&suggestion, symbol_for(evaluator, item->symbol)->name);
    }
    report_error(evaluator, name_span(evaluator, argument), "'%s' has no parameter '%s'%s",
                 function_name(evaluator, function), suggestion.written,
                 did_you_mean(&suggestion).text);
    stop_showing(evaluator, function);
}

static void pass_by_name(Evaluator *evaluator, const Ast *function, const Ast *argument,
                         Value *values)
{
    const Ast *parameter = first_parameter(function);
    for (; parameter && parameter->symbol != argument->symbol; parameter = ast_next(parameter)) {
        evaluator->builder.steps++;
        values++;
    }
    if (!parameter) {
        fail_unknown_parameter(evaluator, function, argument);
    }
    if (values->kind != VALUE_NONE) {
        fail_at(evaluator, name_span(evaluator, argument), "'%s' is given twice",
                symbol_for(evaluator, argument->symbol)->name);
    }
    *values = evaluate(evaluator, ast_part(argument, 0));
}

/* One value for each parameter, VALUE_NONE where the call gives none. */
static const Value *evaluate_arguments(Evaluator *evaluator, const Ast *call, const Ast *function)
{
    uint32_t count = ast_count_from(first_parameter(function));
    Value *values = new_items(evaluator, call->span, count);
    for (uint32_t i = 0; i < count; i++) {
        values[i] = (Value){.kind = VALUE_NONE};
    }
    uint32_t position = 0;
    bool after_named = false;
    for (const Ast *item = ast_next(ast_part(call, 0)); item; item = ast_next(item)) {
        if (item->kind == AST_NAMED_ARGUMENT) {
            pass_by_name(evaluator, function, item, values);
            after_named = true;
        } else if (after_named) {
            report_error(evaluator, item->span,
                         "an argument without a name cannot follow a named one");
            note_decimal_comma(diagnostics_of(evaluator), call->span);
            stop(evaluator);
        } else if (position == count) {
            report_error(evaluator, item->span, "too many arguments: '%s' takes %u",
                         function_name(evaluator, function), count);
            note_decimal_comma(diagnostics_of(evaluator), call->span);
            stop_showing(evaluator, function);
        } else {
            values[position++] = evaluate(evaluator, item);
        }
    }
    return values;
}

static void check_all_given(Evaluator *evaluator, const Ast *call, const Ast *function,
                            const Value *values)
{
    for (const Ast *item = first_parameter(function); item; item = ast_next(item), values++) {
        if (values->kind == VALUE_NONE && !ast_child(item)) {
            report_error(evaluator, call->span, "'%s' needs a value for '%s'",
                         function_name(evaluator, function),
                         symbol_for(evaluator, item->symbol)->name);
            stop_showing(evaluator, function);
        }
    }
}

/* A default is evaluated in the function's own frame, so it can use the parameters before it. */
static void bind_parameters(Evaluator *evaluator, const Ast *function, const Value *values)
{
    for (const Ast *item = first_parameter(function); item; item = ast_next(item), values++) {
        Value value = values->kind != VALUE_NONE ? *values : evaluate(evaluator, ast_part(item, 0));
        bind_name(evaluator, item->symbol, name_span(evaluator, item), value);
    }
}

static Value call_function(Evaluator *evaluator, const Ast *call, Value closure, bool as_statement)
{
    const Ast *function = closure.callee;
    const Ast *body = ast_part(function, 1);
    if (body->kind == AST_BLOCK && !as_statement) {
        report_error(evaluator, call->span,
                     "'%s' runs statements and gives no value; to collect its nodes, write "
                     "group { %s(...) }",
                     function_name(evaluator, function), function_name(evaluator, function));
        stop_showing(evaluator, function);
    }
    const Value *values = evaluate_arguments(evaluator, call, function);
    check_all_given(evaluator, call, function, values);

    const Frame *caller = evaluator->frame;
    Frame frame = {
        .outer = evaluator->bindings.items[closure.count].frame,
        .definition = closure.count,
        .first_binding = (uint32_t)evaluator->bindings.count,
    };
    push_call(evaluator, function_name(evaluator, function), call->span);
    evaluator->frame = &frame;
    bind_parameters(evaluator, function, values);
    Value result = list_value(values, 0);
    if (body->kind == AST_BLOCK) {
        run_statements(evaluator, body);
    } else {
        result = evaluate(evaluator, body);
    }
    evaluator->frame = caller;
    pop_call(evaluator);
    return result;
}

__attribute__((noinline)) static _Noreturn void
fail_argument_count(Evaluator *evaluator, const Ast *call, const Builtin *builtin, uint32_t count)
{
    report_error(evaluator, call->span, "'%s' cannot take %u argument%s; write %s(%s)",
                 builtin->name, count, plural(count), builtin->name, builtin->parameters);
    if (count > builtin->most) {
        note_decimal_comma(diagnostics_of(evaluator), call->span);
    }
    stop(evaluator);
}

static Value call_builtin(Evaluator *evaluator, const Ast *call, const Builtin *builtin)
{
    const Ast *first = ast_next(ast_part(call, 0));
    uint32_t count = ast_count_from(first);
    if (count < builtin->fewest || count > builtin->most) {
        fail_argument_count(evaluator, call, builtin, count);
    }
    Value *values = new_items(evaluator, call->span, count);
    Value *next = values;
    for (const Ast *item = first; item; item = ast_next(item)) {
        if (item->kind == AST_NAMED_ARGUMENT) {
            fail_at(evaluator, name_span(evaluator, item),
                    "a built-in takes no named arguments; write %s(%s)", builtin->name,
                    builtin->parameters);
        }
        *next++ = evaluate(evaluator, item);
    }
    return builtin->run(&(BuiltinCall){evaluator, builtin, call, values, count});
}

__attribute__((noinline)) static _Noreturn void fail_not_function(Evaluator *evaluator,
                                                                  const Ast *callee, Value value)
{
    report_error(evaluator, callee->span, "only a function can be called, and this is %s",
                 value_words(value).text);
    if (callee->kind == AST_NAME && look_up(evaluator, callee)->span.start) {
        note_at(diagnostics_of(evaluator), look_up(evaluator, callee)->span,
                "'%s' got its value here", symbol_for(evaluator, callee->symbol)->name);
    }
    stop(evaluator);
}

Value evaluate_call(Evaluator *evaluator, const Ast *call, bool as_statement)
{
    spend_steps(evaluator, call->span, STEPS_TO_CALL);
    Value value = evaluate(evaluator, ast_part(call, 0));
    if (value.kind != VALUE_FUNCTION && value.kind != VALUE_BUILTIN) {
        fail_not_function(evaluator, ast_part(call, 0), value);
    }
    Scope scope = open_scope(evaluator);
    Value result = value.kind == VALUE_BUILTIN
                       ? call_builtin(evaluator, call, value.callee)
                       : call_function(evaluator, call, value, as_statement);
    return close_scope_with(evaluator, scope, result);
}
