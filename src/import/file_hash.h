/* A file's content hash: the sum of the hashes of its 64 KB pieces, so that threads can share the
 * work. It is part of the fingerprint in stored images, so it never changes. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

uint64_t file_hash(const char *bytes, size_t size);

/* Reads and hashes the first `size` bytes of a regular file, and keeps them unless `bytes` is NULL.
 * False if it got fewer. The file's position stays. */
bool file_hash_read(int file, char *bytes, size_t size, uint64_t *hash);
