/* A stack allocator. Blocks above the top are kept, since a loop's next iteration needs them. */
#include "parser/eval/scratch.h"

#include "src/base/memory.h"

enum { ALIGNMENT = 8, BLOCK_SIZE = 1 << 20 };

static void move_to_block(Scratch *scratch, size_t index, size_t needed)
{
    if (index == scratch->blocks.count) {
        array_push(&scratch->blocks, (ScratchBlock){0});
    }
    ScratchBlock *block = &scratch->blocks.items[index];
    if (!block->bytes || block->size < needed) {
        size_t size = needed > BLOCK_SIZE ? needed : BLOCK_SIZE;
        scratch->size += size - block->size;
        release(block->bytes);
        *block = (ScratchBlock){reallocate(NULL, size, 1), size};
    }
    scratch->top = (ScratchMark){index, 0};
}

void *scratch_allocate(Scratch *scratch, size_t size)
{
    size = (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    if (scratch->blocks.count == 0) {
        move_to_block(scratch, 0, size);
    } else if (scratch->top.used + size > scratch->blocks.items[scratch->top.block].size) {
        move_to_block(scratch, scratch->top.block + 1, size);
    }
    void *memory = scratch->blocks.items[scratch->top.block].bytes + scratch->top.used;
    scratch->top.used += size;
    return memory;
}

void scratch_free(Scratch *scratch)
{
    for (size_t i = 0; i < scratch->blocks.count; i++) {
        release(scratch->blocks.items[i].bytes);
    }
    array_free(&scratch->blocks);
    *scratch = (Scratch){0};
}
