/* Lexical scope. All live bindings lie on one stack, and each symbol heads a chain of its own
 * bindings, so a lookup's cost does not grow with the number of names. The call frames tell which
 * links of a chain the running code may see. */
#include <string.h>

#include "parser/eval/evaluator.h"
#include "src/base/memory.h"

/* A list of up to this many numbers is worth moving, to free the memory beneath it. */
enum { MAX_MOVED_LIST = 16 };

Scope open_scope(Evaluator *evaluator)
{
    Scope scope = {(uint32_t)evaluator->bindings.count, evaluator->block, evaluator->scratch.top};
    evaluator->block = scope.binding_count;
    return scope;
}

static void drop_names(Evaluator *evaluator, Scope scope)
{
    while (evaluator->bindings.count > scope.binding_count) {
        const Binding *binding = &evaluator->bindings.items[--evaluator->bindings.count];
        symbol_for(evaluator, binding->name)->binding = binding->shadowed;
    }
    evaluator->block = scope.outer_block;
}

void close_scope(Evaluator *evaluator, Scope scope)
{
    drop_names(evaluator, scope);
    evaluator->scratch.top = scope.scratch;
}

static bool uses_scratch(Value value)
{
    return value.kind == VALUE_STRING || value.kind == VALUE_LIST;
}

static bool is_short_and_flat(Value value)
{
    bool flat = value.kind == VALUE_LIST && value.count <= MAX_MOVED_LIST;
    for (uint32_t i = 0; flat && i < value.count; i++) {
        flat = !uses_scratch(value.items[i]);
    }
    return flat;
}

/* A larger result keeps its temporaries until the scope around it closes. */
Value close_scope_with(Evaluator *evaluator, Scope scope, Value result)
{
    if (!uses_scratch(result)) {
        close_scope(evaluator, scope);
    } else if (is_short_and_flat(result)) {
        Value items[MAX_MOVED_LIST];
        size_t size = result.count * sizeof(Value);
        memcpy(items, result.items, size);
        close_scope(evaluator, scope);
        result.items = memcpy(scratch_allocate(&evaluator->scratch, size), items, size);
    } else {
        drop_names(evaluator, scope);
    }
    return result;
}

void bind_name(Evaluator *evaluator, SymbolId name, Span span, Value value)
{
    Symbol *symbol = symbol_for(evaluator, name);
    if (evaluator->bindings.count == LIMIT_NAMES) {
        fail_at(evaluator, span, "the scene is past the limit of %d names at once", LIMIT_NAMES);
    }
    Binding *binding = array_extend(&evaluator->bindings, 1);
    *binding = (Binding){value, evaluator->frame, span, name, symbol->binding, evaluator->block};
    symbol->binding = (uint32_t)evaluator->bindings.count - 1;
}

/* The chain and the frames both run from new to old, so one pass over each is enough.
 * Gives the index of a binding, or 0. */
static uint32_t find_visible(Evaluator *evaluator, const Symbol *symbol)
{
    const Frame *frame = evaluator->frame;
    uint32_t last_visible = UINT32_MAX;
    for (uint32_t i = symbol->binding; i != 0; i = evaluator->bindings.items[i].shadowed) {
        for (; i < frame->first_binding; frame = frame->outer) {
            last_visible = frame->definition;
            evaluator->builder.steps++;
        }
        if (i <= last_visible) {
            return i;
        }
        evaluator->builder.steps++;
    }
    return 0;
}

/* So that two functions can call each other, one may name another that its block defines later. */
static uint32_t find_later_function(Evaluator *evaluator, const Symbol *symbol)
{
    const Binding *bindings = evaluator->bindings.items;
    for (uint32_t i = symbol->binding; i != 0; i = bindings[i].shadowed) {
        for (const Frame *frame = evaluator->frame; frame->outer; frame = frame->outer) {
            evaluator->builder.steps++;
            if (bindings[i].value.kind == VALUE_FUNCTION &&
                bindings[i].block == bindings[frame->definition].block) {
                return i;
            }
        }
    }
    return 0;
}

static bool is_choice(const Evaluator *evaluator, const char *name)
{
    for (Property property = PROP_NONE; evaluator->open_node && property < PROPERTY_COUNT;
         property++) {
        const char *const *choice = field_of(evaluator->open_node->type, property)->choices;
        for (; choice && *choice; choice++) {
            if (strcmp(*choice, name) == 0) {
                return true;
            }
        }
    }
    return false;
}

static Phrase unknown_name_advice(Evaluator *evaluator, const Symbol *symbol)
{
    static const char *const foreign_lets[] = {"var", "const", "local"};
    static const char *const foreign_fns[] = {"def", "func", "function"};
    if (is_choice(evaluator, symbol->name)) {
        return phrase("; a string stands in quotes: \"%s\"", symbol->name);
    }
    if (symbol->type != NODE_TYPE_COUNT) {
        return phrase("; a node is written with braces: %s { ... }", symbol->name);
    }
    const NodeDraft *draft = evaluator->open_node;
    if (draft && find_setting(draft->settings.items, draft->settings.count, symbol->property)) {
        return phrase("; a property is no variable, so name the value with 'let' first");
    }
    for (size_t i = 0; i < COUNT_OF(foreign_lets); i++) {
        if (strcmp(symbol->name, foreign_lets[i]) == 0 ||
            strcmp(symbol->name, foreign_fns[i]) == 0) {
            return phrase("; a value is named with 'let', and a function with 'fn'");
        }
    }
    Suggestion suggestion = {.written = symbol->name};
    suggestion_consider(&suggestion, "true");
    suggestion_consider(&suggestion, "false");
    for (size_t i = evaluator->program->symbols.all.count; i-- > 0;) {
        const Symbol *other = symbol_for(evaluator, (SymbolId)i);
        if (find_visible(evaluator, other)) {
            suggestion_consider(&suggestion, other->name);
        }
    }
    return did_you_mean(&suggestion);
}

__attribute__((noinline)) static _Noreturn void fail_unknown_name(Evaluator *evaluator,
                                                                  const Ast *name)
{
    const Symbol *symbol = symbol_for(evaluator, name->symbol);
    report_error(evaluator, name->span, "'%s' is not defined%s", symbol->name,
                 unknown_name_advice(evaluator, symbol).text);
    if (symbol->binding) {
        note_at(diagnostics_of(evaluator), evaluator->bindings.items[symbol->binding].span,
                "a function sees only the names defined before it, so not this one");
    }
    stop(evaluator);
}

const Binding *look_up(Evaluator *evaluator, const Ast *name)
{
    const Symbol *symbol = symbol_for(evaluator, name->symbol);
    uint32_t index = find_visible(evaluator, symbol);
    index = index ? index : find_later_function(evaluator, symbol);
    if (!index) {
        fail_unknown_name(evaluator, name);
    }
    evaluator->reads_frame |= index == evaluator->frame_number_binding;
    evaluator->reads_time |= index == evaluator->frame_number_binding + 1;
    return &evaluator->bindings.items[index];
}
