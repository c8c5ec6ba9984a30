/* Makes one of the library's allocations on the host fail. The tests are linked with --wrap for
 * calloc and realloc, on which src/base/heap.c stands. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* The allocation after the next `count` fails, on whichever thread or child process, and the later
 * ones do not. */
void fail_allocation_after(long count);

/* Ends that. True if the allocation was reached. */
bool stop_failing_allocations(void);

/* What malloc, or a sanitizer in its place, has handed out and not had back. */
size_t bytes_allocated(void);
