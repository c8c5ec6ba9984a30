#include "src/import/inflate.h"

#include <libdeflate.h>

#include "src/base/runtime.h"

enum { ZLIB_HEADER_BYTES = 2 };

static struct libdeflate_decompressor *create_decompressor(void)
{
    struct libdeflate_decompressor *decompressor = libdeflate_alloc_decompressor();
    if (!decompressor) {
        out_of_memory();
    }
    return decompressor;
}

static InflateResult finish(struct libdeflate_decompressor *decompressor,
                            enum libdeflate_result result)
{
    libdeflate_free_decompressor(decompressor);
    return result == LIBDEFLATE_SUCCESS              ? INFLATE_DONE
           : result == LIBDEFLATE_INSUFFICIENT_SPACE ? INFLATE_FULL
                                                     : INFLATE_DAMAGED;
}

InflateResult inflate_zlib(void *out, size_t capacity, size_t *size, const void *packed,
                           size_t packed_size)
{
    if (packed_size <= ZLIB_HEADER_BYTES) {
        return INFLATE_DAMAGED;
    }
    struct libdeflate_decompressor *decompressor = create_decompressor();
    return finish(decompressor, libdeflate_deflate_decompress(
                                    decompressor, (const char *)packed + ZLIB_HEADER_BYTES,
                                    packed_size - ZLIB_HEADER_BYTES, out, capacity, size));
}

InflateResult inflate_gzip_member(void *out, size_t capacity, size_t *size, const void *packed,
                                  size_t *packed_size)
{
    struct libdeflate_decompressor *decompressor = create_decompressor();
    return finish(decompressor, libdeflate_gzip_decompress_ex(decompressor, packed, *packed_size,
                                                              out, capacity, packed_size, size));
}
