/* The stack of calls and includes that are running, from which a Place gets its Trace. */
#pragma once

#include "src/base/arena.h"
#include "src/base/array.h"
#include "src/diagnostics/place.h"

typedef struct {
    Trace link;
    const Trace *copy; /* the last one made at this depth, for reuse */
    bool is_copied;    /* that copy is of this link */
} TraceEntry;

/* A zeroed one is empty. */
typedef struct {
    ARRAY(TraceEntry) entries; /* those past `depth` have ended */
    size_t depth;
} TraceStack;

/* `function` is NULL for an include. */
static inline void trace_stack_push(TraceStack *stack, const char *function, Span site)
{
    if (stack->depth == stack->entries.count) {
        array_push(&stack->entries, (TraceEntry){0});
    }
    TraceEntry *entry = &stack->entries.items[stack->depth++];
    entry->link = (Trace){.function = function, .site = site};
    entry->is_copied = false;
}

static inline void trace_stack_pop(TraceStack *stack)
{
    stack->depth--;
}

/* The stack as a chain that lasts as long as the arena. NULL if the stack is empty. */
const Trace *trace_stack_snapshot(TraceStack *stack, Arena *arena);

void trace_stack_free(TraceStack *stack);
