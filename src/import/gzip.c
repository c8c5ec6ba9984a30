#include "src/import/gzip.h"

#define ZLIB_CONST
#include <zlib.h>

#include "src/base/runtime.h"

enum {
    GZIP_WINDOW_BITS = 16 + MAX_WBITS, /* the 16 asks for gzip's header and checksum */
    MAX_BYTES_A_CALL = 1 << 30,        /* zlib counts in 32 bits */
    MIN_CAPACITY = 128 << 10,
    USUAL_EXPANSION = 6, /* of a gzipped mesh */
    ABSURD_EXPANSION = 100,
    ENOUGH_TO_JUDGE_BYTES = 128 << 20,
};

typedef struct {
    z_stream stream;
    const char *bytes;
    size_t size;
    size_t offset;
} Inflater;

bool gzip_has_magic(const char *bytes, size_t size)
{
    return size >= 2 && memcmp(bytes, "\x1F\x8B", 2) == 0;
}

/* A decompression bomb is caught early by extrapolating its ratio so far, if that is far above any
 * mesh's. This saves filling the memory to find out. */
static double likely_final_size(const Inflater *inflater, const Contents *contents)
{
    double size = (double)contents->size;
    if (contents->size < ENOUGH_TO_JUDGE_BYTES) {
        return size;
    }
    double expansion = size / (double)inflater->offset;
    return expansion > ABSURD_EXPANSION ? expansion * (double)inflater->size : size;
}

static uInt limit_to_one_call(size_t size)
{
    return size < MAX_BYTES_A_CALL ? (uInt)size : MAX_BYTES_A_CALL;
}

/* Gives zlib's code, with Z_STREAM_END only after the last member. */
static int inflate_some(Inflater *inflater, Contents *contents, size_t capacity)
{
    z_stream *stream = &inflater->stream;
    stream->next_in = (const Bytef *)inflater->bytes + inflater->offset;
    stream->avail_in = limit_to_one_call(inflater->size - inflater->offset);
    stream->next_out = (Bytef *)contents->bytes + contents->size;
    stream->avail_out = limit_to_one_call(capacity - contents->size);
    int code = inflate(stream, Z_NO_FLUSH);
    inflater->offset = (size_t)((const char *)stream->next_in - inflater->bytes);
    contents->size = (size_t)((char *)stream->next_out - contents->bytes);
    bool has_next_member =
        code == Z_STREAM_END &&
        gzip_has_magic(inflater->bytes + inflater->offset, inflater->size - inflater->offset);
    return has_next_member ? inflateReset(stream) : code;
}

static bool inflate_all(Inflater *inflater, Contents *contents, Error *error)
{
    int code = Z_OK;
    size_t capacity = inflater->size * USUAL_EXPANSION + MIN_CAPACITY;
    for (; code == Z_OK; capacity += capacity / 2) {
        if (!contents_reserve(contents, capacity, likely_final_size(inflater, contents), error)) {
            return false;
        }
        while (code == Z_OK && contents->size < capacity) {
            code = inflate_some(inflater, contents, capacity);
        }
    }
    if (code == Z_MEM_ERROR) {
        out_of_memory();
    }
    contents->bytes[contents->size] = '\0';
    return code == Z_STREAM_END ||
           contents_fail(contents, inflater->offset, error, "the gzip data is %s",
                         code == Z_BUF_ERROR ? "cut off" : "damaged");
}

static void end_stream(void *stream)
{
    inflateEnd(stream);
}

bool gzip_decompress(Contents *contents, const char *bytes, size_t size, Error *error)
{
    Inflater inflater = {.bytes = bytes, .size = size};
    if (inflateInit2(&inflater.stream, GZIP_WINDOW_BITS) != Z_OK) {
        out_of_memory();
    }
    Cleanup cleanup;
    cleanup_push(&cleanup, end_stream, &inflater.stream);
    bool ok = inflate_all(&inflater, contents, error);
    cleanup_pop(&cleanup);
    return ok;
}
