/* Allocation that cannot fail: without memory, the process says so and exits with STATUS_MACHINE.
 * A size that comes from a file must be checked against that file before it gets here. */
#pragma once

#include <stddef.h>

#include "src/base/error.h"

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Zeroed memory for `count` items. Release it with free(). */
__attribute__((returns_nonnull)) void *allocate(size_t count, size_t item_size);

/* Keeps the old contents; the rest is not zeroed. */
__attribute__((returns_nonnull)) void *reallocate(void *items, size_t count, size_t item_size);

/* A new string, formatted as by printf. Release it with free(). */
__attribute__((returns_nonnull)) PRINTF_LIKE(1) char *format_text(const char *format, ...);

/* The most that this process could hold: the machine's memory, or less under `ulimit -v`. */
size_t memory_capacity(void);
