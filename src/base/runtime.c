#include "src/base/runtime.h"

#include <assert.h>
#include <locale.h>
#include <omp.h>
#include <setjmp.h>

typedef struct {
    Runtime runtime;
    jmp_buf *escape; /* NULL outside any attempt */
    Cleanup *cleanups;
    int parallel_level; /* OpenMP's, where the attempt began */
} ThreadState;

static _Thread_local ThreadState state;

Runtime runtime_current(void)
{
    /* A plain OpenMP region's threads have no runtime, and no jump can leave it. */
    assert(!state.escape || state.parallel_level == omp_get_level());
    return state.runtime;
}

Heap *runtime_set_heap(Heap *heap)
{
    Heap *old = state.runtime.heap;
    state.runtime.heap = heap;
    return old;
}

const Log *runtime_set_log(const Log *log)
{
    const Log *old = state.runtime.log;
    state.runtime.log = log;
    return old;
}

static bool run_until_escape(void (*work)(void *), void *argument)
{
    if (setjmp(*state.escape) != 0) {
        return false;
    }
    work(argument);
    return true;
}

bool attempt(Runtime runtime, void (*work)(void *), void *argument)
{
    ThreadState outer = state;
    jmp_buf escape;
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0); /* static: this cannot fail */
    locale_t outer_locale = uselocale(plain);
    state = (ThreadState){runtime, &escape, NULL, omp_get_level()};
    bool has_memory = run_until_escape(work, argument);
    state = outer;
    uselocale(outer_locale);
    freelocale(plain);
    return has_memory;
}

void out_of_memory(void)
{
    assert(state.escape);
    while (state.cleanups) {
        cleanup_pop(state.cleanups);
    }
    longjmp(*state.escape, 1);
}

void cleanup_push(Cleanup *cleanup, void (*run)(void *), void *resource)
{
    *cleanup = (Cleanup){state.cleanups, run, resource};
    state.cleanups = cleanup;
}

void cleanup_dismiss(Cleanup *cleanup)
{
    assert(cleanup == state.cleanups);
    state.cleanups = cleanup->outer;
}

void cleanup_pop(Cleanup *cleanup)
{
    cleanup_dismiss(cleanup);
    cleanup->run(cleanup->resource);
}

typedef struct {
    void (*body)(void *, size_t);
    void *argument;
    size_t index;
} Iteration;

static void run_iteration(void *argument)
{
    const Iteration *iteration = argument;
    iteration->body(iteration->argument, iteration->index);
}

void parallel_for(size_t count, void (*body)(void *argument, size_t i), void *argument)
{
    /* Outside a region, a lone iteration can still use every thread for loops of its own. */
    if (count == 1) {
        body(argument, 0);
        return;
    }
    Runtime runtime = runtime_current();
    _Atomic bool has_memory = true;
#pragma omp parallel for schedule(dynamic) if (count > 1)
    for (size_t i = 0; i < count; i++) {
        if (has_memory && !attempt(runtime, run_iteration, &(Iteration){body, argument, i})) {
            has_memory = false;
        }
    }
    if (!has_memory) {
        out_of_memory();
    }
}
