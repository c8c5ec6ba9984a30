/* Runs code that a damaged file may crash in a forked child, so that the host program survives it
 * without handling a signal. The child's messages, error and result come back through a pipe. */
#pragma once

#include "src/base/error.h"
#include "src/import/isolation/channel.h"

typedef struct {
    /* Runs in the child, on its copy of the memory. The parent's other threads are gone there, and
     * their locks stay locked. So it must not use OpenMP or dlopen, nor resize or release a block
     * that it did not allocate. It is run again in a new child if it seems to be deadlocked. */
    bool (*work)(void *argument, Error *error);
    /* If the work succeeds, this runs in both processes, and passes the result to the parent. */
    void (*transfer)(Channel *channel, void *argument);
    void *argument;
    size_t most_bytes;   /* that the child may add to its memory */
    size_t most_seconds; /* of CPU time */
} Subprocess;

typedef enum {
    SUBPROCESS_DONE,
    SUBPROCESS_FAILED, /* the error is set */
    SUBPROCESS_CRASHED /* or passed a limit; the parent may hold part of a result */
} SubprocessEnd;

/* Waits for the child. */
SubprocessEnd subprocess_run(const Subprocess *subprocess, Error *error);
