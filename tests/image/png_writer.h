/* Writes any kind of PNG, straight from the standard's definitions. */
#pragma once

#include <stdlib.h>
#include <zlib.h>

#include "tests/image/images.h"

enum { TYPE_GREY = 0, TYPE_RGB = 2, TYPE_INDEXED = 3, TYPE_GREY_ALPHA = 4, TYPE_RGB_ALPHA = 6 };

typedef struct {
    uint32_t width, height;
    uint32_t color_type, depth;
    const uint16_t *samples;
    bool is_interlaced;
    uint32_t declared_side; /* 0 for the true size */
    File chunks;            /* those that come before the pixels */
} Png;

static inline size_t png_channels(uint32_t color_type)
{
    return (size_t[]){[TYPE_GREY] = 1,
                      [TYPE_RGB] = 3,
                      [TYPE_INDEXED] = 1,
                      [TYPE_GREY_ALPHA] = 2,
                      [TYPE_RGB_ALPHA] = 4}[color_type];
}

static inline void put_chunk(File *file, const char *type, const void *data, size_t size)
{
    put_big_endian(file, (uint32_t)size, 4);
    put(file, type, 4);
    put(file, data, size);
    put_big_endian(file, (uint32_t)crc32_z(0, file->items + file->count - size - 4, size + 4), 4);
}

static inline void put_compressed(File *file, const File *plain)
{
    uLongf size = compressBound(plain->count);
    uint8_t *packed = allocate(size, 1);
    cr_assert_eq(compress(packed, &size, plain->items, plain->count), Z_OK);
    put(file, packed, size);
    release(packed);
}

static inline int predict(size_t filter, int left, int up, int corner)
{
    int guess = left + up - corner;
    int nearest = abs(guess - up) < abs(guess - left) ? up : left;
    nearest = abs(guess - corner) < abs(guess - nearest) ? corner : nearest;
    return (int[]){0, left, up, (left + up) / 2, nearest}[filter];
}

/* Packs those of a row's pixels that are in an interlacing pass, and gives their size. */
static inline size_t pack_row(uint8_t *row, const Png *png, size_t y, char pass)
{
    static const char *const ADAM7[] = {"16462646", "77777777", "56565656", "77777777",
                                        "36463646", "77777777", "56565656", "77777777"};
    size_t channels = png_channels(png->color_type);
    size_t bit = 0;
    for (size_t i = 0; i < png->width * channels; i++) {
        bool is_in_pass = pass == (png->is_interlaced ? ADAM7[y % 8][i / channels % 8] : '1');
        uint32_t sample = png->samples[y * png->width * channels + i];
        for (uint32_t place = png->depth; is_in_pass && place > 0; place--, bit++) {
            row[bit / 8] |= (sample >> (place - 1) & 1) << (7 - bit % 8);
        }
    }
    return (bit + 7) / 8;
}

/* The rows take the five filters in turn. */
static inline void put_pass(File *filtered, const Png *png, char pass)
{
    enum { MARGIN = 8, ROW_BYTES = 256 };
    size_t step = (png_channels(png->color_type) * png->depth + 7) / 8;
    uint8_t above[ROW_BYTES] = {0};
    for (size_t y = 0; y < png->height; y++) {
        uint8_t row[ROW_BYTES] = {0};
        size_t size = pack_row(row + MARGIN, png, y, pass);
        if (size == 0) {
            continue;
        }
        array_push(filtered, (uint8_t)(y % 5));
        for (size_t i = MARGIN; i < MARGIN + size; i++) {
            int prediction = predict(y % 5, row[i - step], above[i], above[i - step]);
            array_push(filtered, (uint8_t)(row[i] - prediction));
        }
        memcpy(above, row, sizeof row);
    }
}

/* The pixels are split between two chunks. `png->chunks` is left empty. */
static inline const char *write_any_png(Png *png, const char *name)
{
    File header = {0};
    put_big_endian(&header, png->declared_side ? png->declared_side : png->width, 4);
    put_big_endian(&header, png->declared_side ? png->declared_side : png->height, 4);
    put(&header, (uint8_t[]){png->depth, png->color_type, 0, 0, png->is_interlaced}, 5);
    File filtered = {0};
    for (const char *pass = "1234567"; *pass; pass++) {
        put_pass(&filtered, png, *pass);
    }
    File packed = {0};
    put_compressed(&packed, &filtered);

    File file = {0};
    put(&file, BYTES("\x89PNG\r\n\x1A\n"));
    put_chunk(&file, "IHDR", header.items, header.count);
    put(&file, png->chunks.items, png->chunks.count);
    put_chunk(&file, "IDAT", packed.items, 3);
    put_chunk(&file, "IDAT", packed.items + 3, packed.count - 3);
    put_chunk(&file, "IEND", "", 0);
    array_free(&header);
    array_free(&filtered);
    array_free(&packed);
    array_free(&png->chunks);
    return save(&file, name);
}

/* One texel of (153, 102, 51), which is (0.6, 0.4, 0.2). */
static inline Png brown_png(void)
{
    static const uint16_t BROWN[] = {153, 102, 51};
    return (Png){1, 1, TYPE_RGB, 8, .samples = BROWN};
}
