/* As in pigz, pieces are compressed apart, and each but the last ends with a sync flush: an empty
 * stored block, which brings the stream to a whole byte (RFC 1951, 3.2.4). libdeflate writes only
 * finished streams, so each of those pieces is reopened. */
#include "src/output/deflate.h"

#include <endian.h>
#include <libdeflate.h>
#include <string.h>

#include "src/base/memory.h"
#include "src/base/runtime.h"

/* A render's noise leaves little for a slower level to gain. */
enum { LEVEL = 1 };

enum {
    /* Only a stream's first block header can be found without decoding it, and libdeflate makes one
     * block of this much. */
    PIECE_BYTES = 32 << 10,
    BAND_BYTES = 8 * PIECE_BYTES, /* what a thread takes at a time */
    /* The last piece needs no reopening, which costs a third as much as compressing. So it is as
     * large as one thread can do while the others do the rest, and a small image has no other. */
    LAST_PIECE_BYTES = 4 * BAND_BYTES,
};

enum { FINAL_BLOCK = 1 }; /* the first bit of a block's header */
static const uint8_t ZLIB_HEADER[] = {0x78, 0x01};
static const uint8_t EMPTY_LENGTHS[] = {0, 0, 0xFF,
                                        0xFF}; /* a stored block's, and its complement */
static const uint8_t EMPTY_FINAL_BLOCK[] = {0x03, 0x00};

/* Room for a flush, and for the block that is_flushed puts after it. */
enum { FLUSH_BYTES = 1 + sizeof EMPTY_LENGTHS + sizeof EMPTY_FINAL_BLOCK };

typedef struct {
    struct libdeflate_compressor *compressor;
    struct libdeflate_decompressor *decompressor;
    uint8_t unpacked[PIECE_BYTES];
} Codec;

/* The bands are followed by the last piece. Each is packed into a slot of its own. */
typedef struct {
    const uint8_t *bytes;
    size_t size;
    size_t band_count;
    uint8_t *slots;
    size_t *packed_sizes;
} Stream;

static size_t piece_bound(size_t size)
{
    return libdeflate_deflate_compress_bound(NULL, size) + FLUSH_BYTES;
}

static size_t slot_offset(size_t band)
{
    return band * (BAND_BYTES / PIECE_BYTES) * piece_bound(PIECE_BYTES);
}

/* Whether a stream can go on from `end`. */
static bool is_flushed(Codec *codec, const uint8_t *start, uint8_t *end)
{
    end = mempcpy(end, EMPTY_FINAL_BLOCK, sizeof EMPTY_FINAL_BLOCK);
    return libdeflate_deflate_decompress(codec->decompressor, start, (size_t)(end - start),
                                         codec->unpacked, PIECE_BYTES, NULL) == LIBDEFLATE_SUCCESS;
}

/* The flush's header is three zero bits, and the block is padded with zeros already. If those are
 * fewer than three, it takes one more byte; only decoding tells padding from a code's last bits. */
static uint8_t *reopen(Codec *codec, uint8_t *start, uint8_t *end)
{
    start[0] &= (uint8_t)~FINAL_BLOCK;
    bool may_have_room = end[-1] >> 5 == 0;
    uint8_t *flushed = mempcpy(end, EMPTY_LENGTHS, sizeof EMPTY_LENGTHS);
    if (may_have_room && is_flushed(codec, start, flushed)) {
        return flushed;
    }
    *end = 0;
    return mempcpy(end + 1, EMPTY_LENGTHS, sizeof EMPTY_LENGTHS);
}

static uint8_t *store_piece(const uint8_t *piece, uint8_t *out)
{
    const uint16_t lengths[] = {htole16(PIECE_BYTES), htole16((uint16_t)~PIECE_BYTES)};
    *out = 0;
    return mempcpy(mempcpy(out + 1, lengths, sizeof lengths), piece, PIECE_BYTES);
}

/* Gives the end of what it has packed. Several blocks could not be reopened, so they are stored. */
static uint8_t *pack_open_piece(Codec *codec, const uint8_t *piece, uint8_t *out)
{
    size_t size = libdeflate_deflate_compress(codec->compressor, piece, PIECE_BYTES, out,
                                              piece_bound(PIECE_BYTES));
    return out[0] & FINAL_BLOCK ? reopen(codec, out, out + size) : store_piece(piece, out);
}

static size_t pack_band(Codec *codec, const uint8_t *band, uint8_t *slot)
{
    uint8_t *end = slot;
    for (size_t offset = 0; offset < BAND_BYTES; offset += PIECE_BYTES) {
        end = pack_open_piece(codec, band + offset, end);
    }
    return (size_t)(end - slot);
}

static void free_codec(void *argument)
{
    Codec *codec = argument;
    libdeflate_free_compressor(codec->compressor);
    libdeflate_free_decompressor(codec->decompressor);
}

/* From the end, so that the long last piece starts first. */
static void pack_slot(void *argument, size_t from_end)
{
    const Stream *stream = argument;
    size_t index = stream->band_count - from_end;
    const uint8_t *bytes = stream->bytes + index * BAND_BYTES;
    size_t rest = stream->size - index * BAND_BYTES;
    uint8_t *slot = stream->slots + slot_offset(index);
    Codec codec = {libdeflate_alloc_compressor(LEVEL), libdeflate_alloc_decompressor(), {0}};
    Cleanup cleanup;
    cleanup_push(&cleanup, free_codec, &codec);
    if (!codec.compressor || !codec.decompressor) {
        out_of_memory();
    }
    stream->packed_sizes[index] =
        index < stream->band_count
            ? pack_band(&codec, bytes, slot)
            : libdeflate_deflate_compress(codec.compressor, bytes, rest, slot, piece_bound(rest));
    cleanup_pop(&cleanup);
}

uint8_t *deflate_in_parallel(const uint8_t *bytes, size_t size, size_t *packed_size)
{
    size_t band_count = size > LAST_PIECE_BYTES ? (size - LAST_PIECE_BYTES) / BAND_BYTES : 0;
    size_t slot_bytes = slot_offset(band_count) + piece_bound(size - band_count * BAND_BYTES);
    uint32_t checksum = htobe32(libdeflate_adler32(1, bytes, size));
    uint8_t *packed = reallocate(NULL, sizeof ZLIB_HEADER + slot_bytes + sizeof checksum, 1);
    uint8_t *end = mempcpy(packed, ZLIB_HEADER, sizeof ZLIB_HEADER);
    Stream stream = {bytes, size, band_count, end, allocate(band_count + 1, sizeof(size_t))};
    parallel_for(band_count + 1, pack_slot, &stream);
    for (size_t i = 0; i <= band_count; i++) {
        memmove(end, stream.slots + slot_offset(i), stream.packed_sizes[i]);
        end += stream.packed_sizes[i];
    }
    end = mempcpy(end, &checksum, sizeof checksum);
    release(stream.packed_sizes);
    *packed_size = (size_t)(end - packed);
    return packed;
}
