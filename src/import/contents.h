/* A whole file in memory, read once, so that its hash is of the very bytes that are decoded. */
#pragma once

#include <endian.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "src/base/error.h"
#include "src/import/file_record.h"

typedef struct {
    const char *path; /* borrowed, for messages */
    char *bytes;      /* followed by a zero, so that a scan can stop without counting */
    size_t size;
    FileStamp stamp;
    uint64_t hash; /* of the file as it is stored */
} Contents;

/* Decompresses the file if it is gzipped. */
bool contents_read(Contents *contents, const char *path, Error *error);

bool contents_read_raw(Contents *contents, const char *path, Error *error);

void contents_add_record(const Contents *contents, FileRecords *records);

/* Makes room for `capacity` bytes and the zero, unless the size that they are likely to reach in
 * the end would not fit in memory. */
bool contents_reserve(Contents *contents, size_t capacity, double final_size, Error *error);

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
