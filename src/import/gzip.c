/* libdeflate needs room for a whole member, so one that does not fit is begun again with more. */
#include "src/import/gzip.h"

#include "src/import/inflate.h"

enum {
    MIN_CAPACITY = 128 << 10,
    USUAL_EXPANSION = 6, /* of a gzipped mesh */
    ABSURD_EXPANSION = 100,
    ENOUGH_TO_JUDGE_BYTES = 128 << 20,
};

typedef struct {
    Contents *contents;
    size_t capacity;
    const char *bytes;
    size_t size;
    size_t offset; /* of the member that is next */
} Inflater;

bool gzip_has_magic(const char *bytes, size_t size)
{
    return size >= 2 && memcmp(bytes, "\x1F\x8B", 2) == 0;
}

/* A member ends with its size, which is trusted only as far as a real file's could go. */
static size_t first_capacity(const char *bytes, size_t size)
{
    const Contents file = {.bytes = (char *)bytes};
    size_t stated = size >= 4 ? contents_u32(&file, size - 4) : 0;
    size_t usual = size * USUAL_EXPANSION;
    return (stated > usual && stated < size * ABSURD_EXPANSION ? stated : usual) + MIN_CAPACITY;
}

static InflateResult inflate_member(const Inflater *inflater, size_t *packed_size, size_t *size)
{
    const Contents *contents = inflater->contents;
    return inflate_gzip_member(contents->bytes + contents->size,
                               inflater->capacity - contents->size, size,
                               inflater->bytes + inflater->offset, packed_size);
}

/* A decompression bomb is caught early by extrapolating its ratio so far, if that is far above any
 * mesh's. This saves filling the memory to find out. The ratio is found by giving the member less
 * and less of its input, until that no longer fills the room. */
static double likely_final_size(const Inflater *inflater)
{
    double likely = (double)inflater->capacity;
    size_t enough = inflater->capacity / ABSURD_EXPANSION;
    for (; inflater->capacity >= ENOUGH_TO_JUDGE_BYTES && enough > inflater->offset; enough /= 2) {
        size_t packed_size = (enough < inflater->size ? enough : inflater->size) - inflater->offset;
        size_t size = 0;
        if (inflate_member(inflater, &packed_size, &size) != INFLATE_FULL) {
            break;
        }
        likely = (double)inflater->capacity / (double)enough * (double)inflater->size;
    }
    return likely;
}

bool gzip_decompress(Contents *contents, const char *bytes, size_t size, Error *error)
{
    Inflater inflater = {contents, first_capacity(bytes, size), bytes, size, 0};
    bool has_room = contents_reserve(contents, inflater.capacity, 0, error);
    while (has_room && gzip_has_magic(bytes + inflater.offset, size - inflater.offset)) {
        size_t packed_size = size - inflater.offset;
        size_t member_size = 0;
        InflateResult result = inflate_member(&inflater, &packed_size, &member_size);
        if (result == INFLATE_DAMAGED) {
            return contents_fail(contents, inflater.offset, error,
                                 "the gzip data is cut off or damaged");
        }
        if (result == INFLATE_DONE) {
            inflater.offset += packed_size;
            contents->size += member_size;
            contents->bytes[contents->size] = '\0';
        } else {
            double final_size = likely_final_size(&inflater);
            inflater.capacity *= 2;
            has_room = contents_reserve(contents, inflater.capacity, final_size, error);
        }
    }
    return has_room;
}
