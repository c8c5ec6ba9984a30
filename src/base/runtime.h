/* A thread's runtime: the heap that it allocates from, and the log that takes its messages.
 * The library has no global state, so that several renderers can share a process.
 *
 * Running out of memory is the one failure that is not passed up by return values. As in libjpeg
 * and Lua, it jumps back to the enclosing `attempt`, and the heap's owner then releases the whole
 * heap. So memory needs no care on the way out, but files, locks and threads do: whoever holds one
 * while allocating pushes a Cleanup. A jump cannot leave an OpenMP region, so a parallel loop that
 * allocates or logs goes through parallel_for. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "src/base/heap.h"
#include "src/base/log.h"

typedef struct {
    Heap *heap;
    const Log *log;  /* NULL drops the messages */
    double deadline; /* as clock_seconds() tells it; 0 is none */
} Runtime;

/* The calling thread's runtime. Pass it to any thread that works on this one's behalf. */
Runtime runtime_current(void);

/* Each replaces the calling thread's heap or log, at most until the enclosing `attempt` ends, and
 * returns the old one. */
Heap *runtime_set_heap(Heap *heap);
const Log *runtime_set_log(const Log *log);

/* Once the deadline has passed, the next allocation acts as if memory had run out. So any work can
 * be ended without knowing of it. It lasts at most until the enclosing `attempt` ends; 0 lifts it.
 */
void runtime_set_deadline(double deadline);

/* What an allocation does about the deadline, for a long loop that allocates nothing. */
void check_deadline(void);

/* Runs `work` under this runtime, and in the C locale, so that numbers have decimal points. False
 * if memory ran out, which leaves whatever the work was changing in no known state. */
bool attempt(Runtime runtime, void (*work)(void *), void *argument);

/* Runs the cleanups pushed since the enclosing `attempt`, newest first, and makes it fail. */
__attribute__((noreturn)) void out_of_memory(void);

/* An unwind handler. It lives on the stack of the function that pushes and pops it. `run` must not
 * allocate. */
typedef struct Cleanup {
    struct Cleanup *outer;
    void (*run)(void *resource);
    void *resource;
} Cleanup;

void cleanup_push(Cleanup *cleanup, void (*run)(void *), void *resource);

/* Takes off the newest cleanup, which must be this one, and runs it. */
void cleanup_pop(Cleanup *cleanup);

/* The same, without running it. */
void cleanup_dismiss(Cleanup *cleanup);

/* Calls body(argument, i) for each i below `count`, on OpenMP's threads and under the caller's
 * runtime. Each thread takes the lowest i that is left, so a body may wait for an earlier one that
 * cannot run out of memory. A loop within a loop is shared with the threads that are idle. */
void parallel_for(size_t count, void (*body)(void *argument, size_t i), void *argument);
