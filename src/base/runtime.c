#include "src/base/runtime.h"

#include <assert.h>
#include <locale.h>
#include <omp.h>
#include <setjmp.h>

#include "src/base/clock.h"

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

void runtime_set_deadline(double deadline)
{
    state.runtime.deadline = deadline;
}

void check_deadline(void)
{
    if (state.runtime.deadline > 0 && clock_seconds() > state.runtime.deadline) {
        out_of_memory();
    }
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
    size_t count;
    Runtime runtime;
    _Atomic size_t next;
    _Atomic bool has_memory;
} Loop;

static void run_iterations(void *argument)
{
    Loop *loop = argument;
    for (size_t i = loop->next++; i < loop->count && loop->has_memory; i = loop->next++) {
        loop->body(loop->argument, i);
    }
}

static void join_loop(Loop *loop)
{
    if (!attempt(loop->runtime, run_iterations, loop)) {
        loop->has_memory = false;
    }
}

/* A region within a region would have one thread. Tasks go to those that the outer loop has left
 * idle. */
static void share_with_team(Loop *loop)
{
    for (size_t i = 1; i < loop->count && i < (size_t)omp_get_num_threads(); i++) {
#pragma omp task firstprivate(loop)
        join_loop(loop);
    }
    join_loop(loop);
#pragma omp taskwait
}

void parallel_for(size_t count, void (*body)(void *argument, size_t i), void *argument)
{
    /* Outside a region, a lone iteration can still use every thread for loops of its own. */
    if (count == 1) {
        body(argument, 0);
        return;
    }
    Loop loop = {body, argument, count, runtime_current(), 0, true};
    if (omp_in_parallel()) {
        share_with_team(&loop);
    } else {
#pragma omp parallel if (count > 1)
        join_loop(&loop);
    }
    if (!loop.has_memory) {
        out_of_memory();
    }
}
