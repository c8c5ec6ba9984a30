/* Binding the built-in names, and reading their arguments. */
#include "parser/builtins/builtins.h"

#include <string.h>

const Builtin *const builtin_tables[] = {
    math_builtins, list_builtins, text_builtins, noise_builtins, color_builtins, NULL,
};

static void bind_builtin(Evaluator *evaluator, const char *name, Value value)
{
    SymbolId id = symbols_intern(&evaluator->program->symbols, name, strlen(name));
    bind_name(evaluator, id, (Span){0}, value);
}

void bind_builtins(Evaluator *evaluator, int frame, double time)
{
    bind_builtin(evaluator, "pi", number_value(M_PI));
    evaluator->frame_number_binding = (uint32_t)evaluator->bindings.count;
    bind_builtin(evaluator, "frame", number_value(frame));
    bind_builtin(evaluator, "time", number_value(time));
    for (const Builtin *const *table = builtin_tables; *table; table++) {
        for (const Builtin *builtin = *table; builtin->name; builtin++) {
            bind_builtin(evaluator, builtin->name,
                         (Value){.kind = VALUE_BUILTIN, .callee = builtin});
        }
    }
}

void reject_argument(const BuiltinCall *call, uint32_t index, const char *wanted)
{
    Span span = ast_part(call->ast, (int)index + 1)->span;
    Phrase subject = phrase("this argument of '%s'", call->builtin->name);
    fail_kind(call->evaluator, span, subject.text, wanted, call->arguments[index]);
}

double number_argument(const BuiltinCall *call, uint32_t index)
{
    if (call->arguments[index].kind != VALUE_NUMBER) {
        reject_argument(call, index, "a number");
    }
    return call->arguments[index].number;
}

Value list_argument(const BuiltinCall *call, uint32_t index)
{
    if (call->arguments[index].kind != VALUE_LIST) {
        reject_argument(call, index, "a list");
    }
    return call->arguments[index];
}

uint32_t vector_argument(const BuiltinCall *call, uint32_t index, double vector[3])
{
    Value value = call->arguments[index];
    bool is_list = value.kind == VALUE_LIST && (value.count == 2 || value.count == 3);
    uint32_t count = is_list ? value.count : 3;
    vector[2] = 0;
    for (uint32_t i = 0; i < count; i++) {
        Value item = is_list ? value.items[i] : value;
        if (item.kind != VALUE_NUMBER) {
            reject_argument(call, index, "a vector of two or three numbers");
        }
        vector[i] = item.number;
    }
    return count;
}
