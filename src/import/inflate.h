/* Decompresses deflate streams in memory, through libdeflate. */
#pragma once

#include <stddef.h>

enum { DEFLATE_BEST_RATIO = 1032 };

typedef enum { INFLATE_DONE, INFLATE_DAMAGED, INFLATE_FULL } InflateResult;

/* Sets `size` if it is done. The zlib stream's checksum is skipped: a PNG has its own. */
InflateResult inflate_zlib(void *out, size_t capacity, size_t *size, const void *packed,
                           size_t packed_size);

/* Takes one member of a gzip, and if it is done also sets `packed_size` to that member's. */
InflateResult inflate_gzip_member(void *out, size_t capacity, size_t *size, const void *packed,
                                  size_t *packed_size);
