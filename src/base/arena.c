#include "src/base/arena.h"

#include <stdlib.h>
#include <string.h>

#include "src/base/memory.h"

enum { ALIGNMENT = 8, SMALLEST_BLOCK = 16 << 10, LARGEST_BLOCK = 4 << 20 };

struct ArenaBlock {
    ArenaBlock *previous;
    char bytes[];
};

/* Blocks grow with the arena, so a small scene costs little and a large one few calls. */
static void add_block(Arena *arena, size_t needed)
{
    size_t size = arena->used < LARGEST_BLOCK ? arena->used + SMALLEST_BLOCK : LARGEST_BLOCK;
    size = size > needed ? size : needed;
    ArenaBlock *block = allocate(1, sizeof(ArenaBlock) + size);
    block->previous = arena->blocks;
    arena->blocks = block;
    arena->next = block->bytes;
    arena->room = size;
}

void *arena_allocate(Arena *arena, size_t size)
{
    size = (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    if (size > arena->room || !arena->blocks) {
        add_block(arena, size);
    }
    void *memory = arena->next;
    arena->next += size;
    arena->room -= size;
    arena->used += size;
    return memory;
}

char *arena_text(Arena *arena, const char *text, size_t length)
{
    char *copy = arena_allocate(arena, length + 1);
    memcpy(copy, text, length);
    return copy;
}

void arena_free(Arena *arena)
{
    while (arena->blocks) {
        ArenaBlock *previous = arena->blocks->previous;
        release(arena->blocks);
        arena->blocks = previous;
    }
    *arena = (Arena){0};
}
