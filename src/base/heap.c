#include "src/base/heap.h"

#include <stdint.h>
#include <stdlib.h>

/* The header in front of every block. */
struct HeapBlock {
    _Alignas(max_align_t) Heap *heap;
    HeapBlock *newer;
    HeapBlock *older;
    void (*finalize)(void *memory); /* or NULL */
};

static void link_block(HeapBlock *block)
{
    Heap *heap = block->heap;
    if (!heap) {
        return;
    }
    pthread_mutex_lock(&heap->lock);
    block->newer = NULL;
    block->older = heap->newest;
    if (block->older) {
        block->older->newer = block;
    }
    heap->newest = block;
    pthread_mutex_unlock(&heap->lock);
}

static void unlink_block(HeapBlock *block)
{
    Heap *heap = block->heap;
    if (!heap) {
        return;
    }
    pthread_mutex_lock(&heap->lock);
    *(block->newer ? &block->newer->older : &heap->newest) = block->older;
    if (block->older) {
        block->older->newer = block->newer;
    }
    pthread_mutex_unlock(&heap->lock);
}

static size_t with_header(size_t bytes)
{
    return bytes < PTRDIFF_MAX - sizeof(HeapBlock) ? sizeof(HeapBlock) + bytes : PTRDIFF_MAX;
}

void *heap_allocate(Heap *heap, size_t bytes)
{
    HeapBlock *block = calloc(1, with_header(bytes));
    if (!block) {
        return NULL;
    }
    block->heap = heap;
    link_block(block);
    return block + 1;
}

void *heap_resize(void *memory, size_t bytes)
{
    HeapBlock *block = (HeapBlock *)memory - 1;
    unlink_block(block);
    HeapBlock *moved = realloc(block, with_header(bytes));
    link_block(moved ? moved : block);
    return moved ? moved + 1 : NULL;
}

void heap_set_finalizer(void *memory, void (*finalize)(void *memory))
{
    ((HeapBlock *)memory - 1)->finalize = finalize;
}

static void free_block(HeapBlock *block)
{
    if (block->finalize) {
        block->finalize(block + 1);
    }
    free(block);
}

void heap_release(void *memory)
{
    HeapBlock *block = (HeapBlock *)memory - 1;
    unlink_block(block);
    free_block(block);
}

void heap_clear(Heap *heap)
{
    while (heap->newest) {
        HeapBlock *block = heap->newest;
        heap->newest = block->older;
        free_block(block);
    }
}
