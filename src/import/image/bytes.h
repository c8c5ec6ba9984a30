/* A part of a file, and its numbers. Whatever lies past the end reads as 0, so that a header's
 * fields can be taken first and checked afterwards. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef struct {
    const uint8_t *start;
    size_t size;
} Bytes;

static inline bool bytes_hold(Bytes bytes, size_t at, size_t size)
{
    return at <= bytes.size && size <= bytes.size - at;
}

/* Empty unless all of it is there. */
static inline Bytes bytes_part(Bytes bytes, size_t at, size_t size)
{
    return bytes_hold(bytes, at, size) && size > 0 ? (Bytes){bytes.start + at, size} : (Bytes){0};
}

static inline Bytes bytes_from(Bytes bytes, size_t at)
{
    return bytes_part(bytes, at, bytes.size - at);
}

static inline bool bytes_match(Bytes bytes, size_t at, const char *text)
{
    return bytes_hold(bytes, at, strlen(text)) && memcmp(bytes.start + at, text, strlen(text)) == 0;
}

static inline uint32_t byte_at(Bytes bytes, size_t at)
{
    return at < bytes.size ? bytes.start[at] : 0;
}

/* Each takes a number of 1 to 4 bytes. */
static inline uint32_t big_endian_at(Bytes bytes, size_t at, size_t size)
{
    uint32_t number = 0;
    for (size_t i = 0; i < size; i++) {
        number = number << 8 | byte_at(bytes, at + i);
    }
    return number;
}

static inline uint32_t little_endian_at(Bytes bytes, size_t at, size_t size)
{
    uint32_t number = 0;
    for (size_t i = size; i > 0; i--) {
        number = number << 8 | byte_at(bytes, at + i - 1);
    }
    return number;
}

/* Sample `index` of a row whose samples have 1, 2, 4 or 8 bits, with the first in the high bits. */
static inline uint32_t packed_sample(const uint8_t *row, size_t index, uint32_t bits)
{
    size_t bit = index * bits;
    return row[bit / 8] >> (8 - bits - bit % 8) & ((1u << bits) - 1);
}
