/* One zlib stream, compressed by libdeflate on many threads. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* Gives the stream, which the caller releases. Its bytes do not depend on the number of threads. */
uint8_t *deflate_in_parallel(const uint8_t *bytes, size_t size, size_t *packed_size);
