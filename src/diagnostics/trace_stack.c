#include "src/diagnostics/trace_stack.h"

static bool same_link(const Trace *a, const Trace *b)
{
    return a->outer == b->outer && a->function == b->function && a->site.start == b->site.start;
}

/* Snapshots share their outer links, and the iterations of a loop share the whole chain. */
const Trace *trace_stack_snapshot(TraceStack *stack, Arena *arena)
{
    TraceEntry *entries = stack->entries.items;
    size_t first = stack->depth;
    while (first > 0 && !entries[first - 1].is_copied) {
        first--;
    }
    const Trace *trace = first > 0 ? entries[first - 1].copy : NULL;
    for (size_t i = first; i < stack->depth; i++) {
        entries[i].link.outer = trace;
        if (!entries[i].copy || !same_link(entries[i].copy, &entries[i].link)) {
            Trace *copy = arena_allocate(arena, sizeof *copy);
            *copy = entries[i].link;
            entries[i].copy = copy;
        }
        entries[i].is_copied = true;
        trace = entries[i].copy;
    }
    return trace;
}

void trace_stack_free(TraceStack *stack)
{
    array_free(&stack->entries);
}
