/* Writes Mitsuba's serialized meshes. */
#pragma once

#include <criterion/criterion.h>
#include <libdeflate.h>

#include "src/base/text.h"
#include "tests/support/scratch.h"

/* A square that faces +Z, with u along X and v along Y. */
typedef struct {
    double half_side;
    bool has_doubles;
    uint64_t triangles;  /* as its header gives them; it holds two */
    uint32_t last_index; /* 3 in a sound one */
} Square;

#define SQUARE(half_side)      \
    {                          \
        half_side, false, 2, 3 \
    }

static inline void put_bytes(Text *file, const void *bytes, size_t size)
{
    if (size > 0) {
        memcpy(array_extend(file, size), bytes, size);
    }
}

static inline void put_square(Text *file, uint16_t version, Square square)
{
    const double s = square.half_side;
    const double numbers[] = {-s, -s, 0, s, -s, 0, s, s, 0, -s, s, 0, 0, 0, 1, 0, 1, 1, 0, 1};
    Text plain = {0};
    put_bytes(&plain, &(uint32_t){square.has_doubles ? 0x2002 : 0x1002}, 4);
    put_bytes(&plain, "square", version > 3 ? sizeof "square" : 0);
    put_bytes(&plain, (uint64_t[]){4, square.triangles}, 16);
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        float narrow = (float)numbers[i];
        put_bytes(&plain, square.has_doubles ? (const void *)&numbers[i] : &narrow,
                  square.has_doubles ? sizeof(double) : sizeof(float));
    }
    put_bytes(&plain, (uint32_t[]){0, 1, 2, 0, 2, square.last_index}, 24);
    char packed[512];
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(6);
    size_t size =
        libdeflate_zlib_compress(compressor, plain.items, plain.count, packed, sizeof packed);
    libdeflate_free_compressor(compressor);
    put_bytes(file, (uint16_t[]){0x041C, version}, 4);
    put_bytes(file, packed, size);
    array_free(&plain);
}

static inline const char *write_squares(const char *name, uint16_t version, const Square *squares,
                                        uint32_t count)
{
    Text file = {0};
    Text table = {0};
    for (uint32_t i = 0; i < count; i++) {
        put_bytes(&table, &(uint64_t){file.count}, version > 3 ? 8 : 4);
        put_square(&file, version, squares[i]);
    }
    put_bytes(&table, &count, sizeof count);
    put_bytes(&file, table.items, table.count);
    const char *path = scratch_write_bytes(name, file.items, file.count);
    array_free(&table);
    array_free(&file);
    return path;
}
