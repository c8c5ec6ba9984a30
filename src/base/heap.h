/* A heap keeps a list of its blocks, so that all of them can be released at once. That is how a
 * renderer recovers when memory runs out in the middle of its work; see runtime.h. */
#pragma once

#include <pthread.h>
#include <stddef.h>

typedef struct HeapBlock HeapBlock;

/* A zeroed heap is empty. It must not move while it has blocks. Any thread may use it. */
typedef struct {
    pthread_mutex_t lock;
    HeapBlock *newest;
} Heap;

/* Zeroed memory, aligned as by malloc; or NULL. With a NULL heap, the block is on no list. */
void *heap_allocate(Heap *heap, size_t bytes);

/* The block stays in its heap. On failure gives NULL, and leaves the block as it was. */
void *heap_resize(void *memory, size_t bytes);

/* Lets a block own something from outside the heap. `finalize` gets the block just before it is
 * released, alone or with the whole heap, and must not use the heap. */
void heap_set_finalizer(void *memory, void (*finalize)(void *memory));

void heap_release(void *memory);

/* Releases every block. Whatever pointed to them must be forgotten. */
void heap_clear(Heap *heap);
