/* A hash table from byte strings to indices. It copies its keys. A zeroed map is empty. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "src/base/arena.h"

typedef struct MapSlot MapSlot;

typedef struct {
    MapSlot *slots;
    size_t count;
    size_t capacity;
    Arena keys;
} Map;

/* Sets `value` only if the key is there. */
bool map_find(const Map *map, const void *key, size_t key_size, uint32_t *value);

/* Replaces the key's value if it has one. */
void map_put(Map *map, const void *key, size_t key_size, uint32_t value);

/* For a map that serves as a set. True if the key is new. */
bool map_add(Map *map, const void *key, size_t key_size);

void map_free(Map *map);

/* A fast, non-cryptographic hash. Pass an earlier result as `seed` to go on from it. */
uint64_t hash_bytes(uint64_t seed, const void *bytes, size_t size);

/* The same for a string and its terminator. NULL gives yet another hash. */
uint64_t hash_string(uint64_t seed, const char *text);

enum { HASH_BLOCK_COUNT = 4 };

/* The sum of hash_bytes over that many adjacent blocks, whose seeds count up. It is several times
 * as fast, since their multiplications overlap. The size must be a multiple of 8. */
uint64_t hash_blocks(uint64_t first_seed, const void *bytes, size_t block_size);
