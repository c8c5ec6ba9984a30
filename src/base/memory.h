/* Allocation from the calling thread's heap. Without memory it does not return: see runtime.h. A
 * size that comes from a file must be checked against that file before it gets here. */
#pragma once

#include <stddef.h>

#include "src/base/error.h"

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Zeroed memory for `count` items. */
__attribute__((returns_nonnull)) void *allocate(size_t count, size_t item_size);

/* Keeps the old contents, if `items` is not NULL; the rest is not zeroed. */
__attribute__((returns_nonnull)) void *reallocate(void *items, size_t count, size_t item_size);

/* Like reallocate, for a caller that reports the failure itself: it gives NULL, and keeps
 * `items`. */
void *try_reallocate(void *items, size_t count, size_t item_size);

/* For whatever this header gives, in place of free(). Accepts NULL. */
void release(void *memory);

/* A new string, formatted as by printf. */
__attribute__((returns_nonnull)) PRINTF_LIKE(1) char *format_text(const char *format, ...);

/* For a large block that is about to be filled. Touching fresh memory 4 KB at a time costs as much
 * as reading a file into it. */
void ask_for_huge_pages(void *memory, size_t size);

/* The most that this process could hold: the machine's memory, or less under `ulimit -v`. */
size_t memory_capacity(void);

/* The error that stands for an attempt that was unwound. */
void describe_lack_of_memory(Error *error);
