/* A whole file in memory, unpacked if it was gzipped. */
#pragma once

#include <endian.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "src/base/error.h"

typedef struct {
    const char *path; /* borrowed, for messages */
    char *bytes;      /* followed by a zero, so that a scan can stop without counting */
    size_t size;
} Contents;

bool contents_read(Contents *contents, const char *path, Error *error);

/* The little-endian number at `offset`, which the caller has checked against the size. */
static inline uint32_t contents_u32(const Contents *contents, size_t offset)
{
    uint32_t bits = 0;
    memcpy(&bits, contents->bytes + offset, sizeof bits);
    return le32toh(bits);
}

/* Sets the error, with the file's name and a byte offset. */
PRINTF_LIKE(4)
void contents_set_error(const Contents *contents, size_t offset, Error *error, const char *format,
                        ...);
#define contents_fail(...) (contents_set_error(__VA_ARGS__), false)

void contents_free(Contents *contents);
