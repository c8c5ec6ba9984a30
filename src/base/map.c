#include "src/base/map.h"

#include <stdlib.h>
#include <string.h>

#include "src/base/memory.h"

struct MapSlot {
    const void *key; /* NULL in a free slot */
    size_t key_size;
    uint32_t hash;
    uint32_t value;
};

static uint64_t mix_word(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * 0x9E3779B97F4A7C15u;
    hash = (hash ^ hash >> 32) * 0xD6E8FEB86659FD93u;
    return hash ^ hash >> 32;
}

uint64_t hash_bytes(uint64_t seed, const void *bytes, size_t size)
{
    const char *next = bytes;
    uint64_t hash = mix_word(seed, size);
    uint64_t word = 0;
    for (; size >= sizeof word; size -= sizeof word, next += sizeof word) {
        memcpy(&word, next, sizeof word);
        hash = mix_word(hash, word);
    }
    word = 0;
    if (size > 0) {
        memcpy(&word, next, size);
    }
    return mix_word(hash, word);
}

uint64_t hash_blocks(uint64_t first_seed, const void *bytes, size_t block_size)
{
    uint64_t hashes[HASH_BLOCK_COUNT];
    for (size_t i = 0; i < HASH_BLOCK_COUNT; i++) {
        hashes[i] = mix_word(first_seed + i, block_size);
    }
    for (size_t offset = 0; offset < block_size; offset += sizeof(uint64_t)) {
#pragma GCC unroll 4
        for (size_t i = 0; i < HASH_BLOCK_COUNT; i++) {
            uint64_t word = 0;
            memcpy(&word, (const char *)bytes + i * block_size + offset, sizeof word);
            hashes[i] = mix_word(hashes[i], word);
            /* Keeps gcc from vectorizing: AVX2 has no 64-bit multiply, so that gains nothing. */
            __asm__("" : "+r"(hashes[i]));
        }
    }
    uint64_t sum = 0;
    for (size_t i = 0; i < HASH_BLOCK_COUNT; i++) {
        sum += mix_word(hashes[i], 0);
    }
    return sum;
}

/* The slot that holds the key, or the free one where it belongs. */
static MapSlot *slot_for(const Map *map, const void *key, size_t key_size, uint32_t hash)
{
    for (size_t i = hash;; i++) {
        MapSlot *slot = &map->slots[i & (map->capacity - 1)];
        if (!slot->key || (slot->hash == hash && slot->key_size == key_size &&
                           memcmp(slot->key, key, key_size) == 0)) {
            return slot;
        }
    }
}

static void double_capacity(Map *map)
{
    MapSlot *old = map->slots;
    size_t old_capacity = map->capacity;
    map->capacity = old_capacity ? 2 * old_capacity : 16;
    map->slots = allocate(map->capacity, sizeof(MapSlot));
    for (size_t i = 0; i < old_capacity; i++) {
        if (old[i].key) {
            *slot_for(map, old[i].key, old[i].key_size, old[i].hash) = old[i];
        }
    }
    release(old);
}

bool map_find(const Map *map, const void *key, size_t key_size, uint32_t *value)
{
    if (map->count == 0) {
        return false;
    }
    const MapSlot *slot = slot_for(map, key, key_size, (uint32_t)hash_bytes(0, key, key_size));
    if (slot->key) {
        *value = slot->value;
    }
    return slot->key != NULL;
}

void map_put(Map *map, const void *key, size_t key_size, uint32_t value)
{
    if (2 * map->count >= map->capacity) {
        double_capacity(map);
    }
    uint32_t hash = (uint32_t)hash_bytes(0, key, key_size);
    MapSlot *slot = slot_for(map, key, key_size, hash);
    if (!slot->key) {
        *slot = (MapSlot){arena_text(&map->keys, key, key_size), key_size, hash, 0};
        map->count++;
    }
    slot->value = value;
}

bool map_add(Map *map, const void *key, size_t key_size)
{
    size_t count = map->count;
    map_put(map, key, key_size, 0);
    return map->count > count;
}

void map_free(Map *map)
{
    release(map->slots);
    arena_free(&map->keys);
    *map = (Map){0};
}

uint64_t hash_string(uint64_t seed, const char *text)
{
    return text ? hash_bytes(seed, text, strlen(text) + 1) : seed + 1;
}
