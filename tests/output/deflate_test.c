/* What the parallel compressor packs, zlib must unpack. */
#include "src/output/deflate.h"

#include <criterion/criterion.h>
#include <omp.h>
#include <zlib.h>

#include "src/base/memory.h"

/* Noise of this many levels. Its pieces end at every bit of a byte; with one level they are runs,
 * and with 256 they are stored. */
static uint8_t *make_noise(size_t size, uint32_t levels)
{
    uint8_t *bytes = allocate(size + 1, 1);
    uint32_t state = levels;
    for (size_t i = 0; i < size; i++) {
        state = state * 1664525 + 1013904223;
        bytes[i] = (uint8_t)((state >> 20) % levels);
    }
    return bytes;
}

/* Gives the packed size. */
static size_t expect_round_trip(size_t size, uint32_t levels)
{
    uint8_t *bytes = make_noise(size, levels);
    size_t packed_size = 0;
    uint8_t *packed = deflate_in_parallel(bytes, size, &packed_size);
    uint8_t *unpacked = allocate(size + 1, 1);
    uLongf unpacked_size = size + 1;
    uLong used = packed_size;
    cr_assert_eq(uncompress2(unpacked, &unpacked_size, packed, &used), Z_OK,
                 "%zu bytes of %u levels", size, levels);
    cr_assert(unpacked_size == size && used == packed_size);
    cr_assert_eq(memcmp(unpacked, bytes, size), 0);
    release(bytes);
    release(packed);
    release(unpacked);
    return packed_size;
}

Test(deflate, joins_pieces_that_end_at_any_bit)
{
    const uint32_t levels[] = {1, 2, 3, 7, 16, 100, 256};
    for (size_t i = 0; i < COUNT_OF(levels); i++) {
        expect_round_trip(2100000, levels[i]);
    }
}

Test(deflate, takes_sizes_on_either_side_of_a_second_piece)
{
    const size_t sizes[] = {0, 1, 1 << 20, (5 << 18) - 1, 5 << 18, (5 << 18) + 1};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        expect_round_trip(sizes[i], 5);
    }
}

Test(deflate, compresses_every_piece)
{
    /* Noise of 16 levels has 4 bits to a byte. */
    cr_assert_lt(expect_round_trip(3000000, 16), 1700000);
    cr_assert_lt(expect_round_trip(3000000, 1), 15000);
}

Test(deflate, gives_the_same_bytes_on_any_number_of_threads)
{
    enum { SIZE = 2500000 };
    uint8_t *bytes = make_noise(SIZE, 9);
    size_t sizes[2];
    omp_set_num_threads(1);
    uint8_t *one = deflate_in_parallel(bytes, SIZE, &sizes[0]);
    omp_set_num_threads(5);
    uint8_t *five = deflate_in_parallel(bytes, SIZE, &sizes[1]);
    cr_assert(sizes[0] == sizes[1] && memcmp(one, five, sizes[0]) == 0);
    release(bytes);
    release(one);
    release(five);
}
