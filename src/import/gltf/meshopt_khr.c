/* Attributes come in blocks of up to 256 elements. A block has a plane of deltas for each byte of
 * the element, and a plane has groups of 16 deltas that are packed to the same width. */
#include "src/import/gltf/meshopt_khr.h"

#include <string.h>

enum { GROUP_SIZE = 16, MAX_BLOCK_ELEMENTS = 256, MAX_BLOCK_BYTES = 8192, MIN_TAIL_BYTES = 24 };
enum { PLANE_NARROW, PLANE_WIDE, PLANE_ZERO, PLANE_LITERAL };
enum { DELTA_8_BIT, DELTA_16_BIT, DELTA_XOR };

typedef struct {
    const uint8_t *next, *end;
    size_t stride;
    const uint8_t *previous; /* the element that the next deltas start from */
    const uint8_t *modes;    /* one for each channel, which is four bytes of the element */
} Reader;

/* NULL if the stream has fewer bytes left. */
static const uint8_t *take(Reader *reader, size_t size)
{
    if (size > (size_t)(reader->end - reader->next)) {
        return NULL;
    }
    reader->next += size;
    return reader->next - size;
}

static unsigned two_bits_at(const uint8_t *packed, size_t index)
{
    return packed[index / 4] >> (index % 4 * 2) & 3;
}

/* A packed delta with all its bits set stands for a whole byte that follows the group. */
static bool read_group(Reader *reader, size_t bits, uint8_t *deltas)
{
    const uint8_t *packed = take(reader, GROUP_SIZE * bits / 8);
    unsigned sentinel = (1u << bits) - 1;
    for (size_t i = 0; packed && bits > 0 && i < GROUP_SIZE; i++) {
        size_t shift = bits == 1 ? i % 8 : 8 - bits - i * bits % 8;
        deltas[i] = packed[i * bits / 8] >> shift & sentinel;
        if (bits < 8 && deltas[i] == sentinel) {
            const uint8_t *whole = take(reader, 1);
            if (!whole) {
                return false;
            }
            deltas[i] = *whole;
        }
    }
    return packed != NULL;
}

/* `deltas` starts as zeros. */
static bool read_plane(Reader *reader, unsigned control, size_t count, uint8_t *deltas)
{
    static const size_t widths[] = {0, 1, 2, 4, 8};
    if (control == PLANE_ZERO) {
        return true;
    }
    if (control == PLANE_LITERAL) {
        const uint8_t *literal = take(reader, count);
        return literal && memcpy(deltas, literal, count);
    }
    size_t group_count = (count + GROUP_SIZE - 1) / GROUP_SIZE;
    const uint8_t *header = take(reader, (group_count + 3) / 4);
    bool is_good = header != NULL;
    for (size_t i = 0; is_good && i < group_count; i++) {
        is_good =
            read_group(reader, widths[control + two_bits_at(header, i)], deltas + i * GROUP_SIZE);
    }
    return is_good;
}

static uint32_t apply_delta(uint32_t previous, uint32_t delta, unsigned mode)
{
    if ((mode & 15) == DELTA_XOR) {
        unsigned rotation = mode >> 4;
        return previous ^ (delta >> rotation | delta << ((32 - rotation) & 31));
    }
    unsigned bits = mode == DELTA_16_BIT ? 16 : 8;
    uint32_t mask = (1u << bits) - 1;
    uint32_t sum = 0;
    for (unsigned shift = 0; shift < 32; shift += bits) {
        uint32_t zigzag = delta >> shift & mask;
        uint32_t step = zigzag & 1 ? ~(zigzag >> 1) : zigzag >> 1;
        sum |= (((previous >> shift) + step) & mask) << shift;
    }
    return sum;
}

static bool read_channel(Reader *reader, const uint8_t *controls, size_t channel, size_t count,
                         uint8_t *block)
{
    uint8_t planes[4][MAX_BLOCK_ELEMENTS] = {0};
    for (size_t i = 0; i < 4; i++) {
        if (!read_plane(reader, two_bits_at(controls, 4 * channel + i), count, planes[i])) {
            return false;
        }
    }
    unsigned mode = reader->modes[channel];
    uint32_t value = 0;
    memcpy(&value, reader->previous + 4 * channel, sizeof value);
    for (size_t i = 0; i < count; i++) {
        uint32_t delta =
            planes[0][i] | planes[1][i] << 8 | planes[2][i] << 16 | (uint32_t)planes[3][i] << 24;
        value = apply_delta(value, delta, mode);
        memcpy(block + i * reader->stride + 4 * channel, &value, sizeof value);
    }
    return mode <= DELTA_16_BIT || (mode & 15) == DELTA_XOR;
}

static bool read_block(Reader *reader, size_t count, uint8_t *block)
{
    const uint8_t *controls = take(reader, reader->stride / 4);
    bool is_good = controls != NULL;
    for (size_t channel = 0; is_good && channel < reader->stride / 4; channel++) {
        is_good = read_channel(reader, controls, channel, count, block);
    }
    reader->previous = block + (count - 1) * reader->stride;
    return is_good;
}

bool decode_attributes_v1(uint8_t *target, size_t count, size_t stride, const uint8_t *source,
                          size_t size)
{
    size_t tail = stride + stride / 4;
    size_t padded_tail = tail < MIN_TAIL_BYTES ? MIN_TAIL_BYTES : tail;
    if (size < 1 + padded_tail) {
        return false;
    }
    Reader reader = {.next = source + 1,
                     .end = source + size - padded_tail,
                     .stride = stride,
                     .previous = source + size - tail,
                     .modes = source + size - stride / 4};
    size_t most = MAX_BLOCK_BYTES / stride / GROUP_SIZE * GROUP_SIZE;
    most = most < MAX_BLOCK_ELEMENTS ? most : MAX_BLOCK_ELEMENTS;
    for (size_t first = 0; first < count; first += most) {
        if (!read_block(&reader, count - first < most ? count - first : most,
                        target + first * stride)) {
            return false;
        }
    }
    return reader.next == reader.end;
}

/* The highest set bit of alpha tells how many bits the components use. */
static void decode_color(uint16_t color[4], int64_t largest)
{
    int64_t range = 1;
    while (range < color[3]) {
        range = 2 * range + 1;
    }
    int64_t luma = color[0];
    int64_t orange = color[1] > largest / 2 ? color[1] - largest - 1 : color[1];
    int64_t green = color[2] > largest / 2 ? color[2] - largest - 1 : color[2];
    int64_t alpha = color[3] & range >> 1;
    const int64_t rgba[] = {luma + orange - green, luma + green, luma - orange - green,
                            alpha << 1 | (alpha & 1)};
    for (int i = 0; i < 4; i++) {
        color[i] = (uint16_t)((2 * rgba[i] * largest + range) / (2 * range));
    }
}

void decode_color_filter(void *elements, size_t count, size_t stride)
{
    if (stride == 8) {
        for (size_t i = 0; i < count; i++) {
            decode_color((uint16_t *)elements + 4 * i, UINT16_MAX);
        }
        return;
    }
    for (size_t i = 0; i < count; i++) {
        uint8_t *bytes = (uint8_t *)elements + 4 * i;
        uint16_t color[] = {bytes[0], bytes[1], bytes[2], bytes[3]};
        decode_color(color, UINT8_MAX);
        for (int j = 0; j < 4; j++) {
            bytes[j] = (uint8_t)color[j];
        }
    }
}
