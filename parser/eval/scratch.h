/* Memory for lists and strings, released in stack order. Values are immutable and a block's names
 * end with it, so all that a loop iteration or a call allocated can be released when it ends. */
#pragma once

#include <stddef.h>

#include "src/base/array.h"

typedef struct {
    char *bytes;
    size_t size;
} ScratchBlock;

typedef struct {
    size_t block;
    size_t used;
} ScratchMark;

/* A zeroed one is empty. To release, copy `top` and later assign it back. */
typedef struct {
    ARRAY(ScratchBlock) blocks;
    ScratchMark top;
    size_t size; /* of all the blocks */
} Scratch;

/* Not zeroed. Aligned for pointers and doubles. */
__attribute__((returns_nonnull)) void *scratch_allocate(Scratch *scratch, size_t size);

void scratch_free(Scratch *scratch);
