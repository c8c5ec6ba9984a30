/* Many small allocations that are all released together. A zeroed arena is empty. */
#pragma once

#include <stddef.h>

typedef struct ArenaBlock ArenaBlock;

typedef struct {
    ArenaBlock *blocks;
    char *next;
    size_t room;
    size_t used; /* bytes handed out so far */
} Arena;

/* Zeroed, and aligned for pointers and doubles. */
__attribute__((returns_nonnull)) void *arena_allocate(Arena *arena, size_t size);

/* A terminated copy of the first `length` bytes of `text`. */
char *arena_text(Arena *arena, const char *text, size_t length);

void arena_free(Arena *arena);
