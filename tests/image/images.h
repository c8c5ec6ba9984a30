/* What the tests of the image readers share. */
#pragma once

#include <criterion/criterion.h>
#include <endian.h>
#include <math.h>
#include <string.h>

#include "src/base/array.h"
#include "src/base/memory.h"
#include "src/import/image/texels_view.h"
#include "tests/support/scratch.h"

/* A file that a test puts together byte by byte. */
typedef ARRAY(uint8_t) File;

/* The bytes of a string literal and their count, as two arguments. */
#define BYTES(literal) literal, sizeof(literal) - 1

static inline void put(File *file, const void *bytes, size_t size)
{
    if (bytes && size > 0) {
        memcpy(array_extend(file, size), bytes, size);
    }
}

static inline void put_big_endian(File *file, uint32_t number, size_t size)
{
    for (size_t i = size; i > 0; i--) {
        array_push(file, (uint8_t)(number >> 8 * (i - 1)));
    }
}

static inline void put_little_endian(File *file, uint32_t number, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        array_push(file, (uint8_t)(number >> 8 * i));
    }
}

/* Writes the file, frees it, and gives its path. */
static inline const char *save(File *file, const char *name)
{
    const char *path = scratch_write_bytes(name, file->items, file->count);
    array_free(file);
    return path;
}

/* EXIF data whose only tag says that the picture is to be turned a quarter clockwise. */
#define EXIF_TURNED "MM\0*\0\0\0\x08\0\1\x01\x12\0\3\0\0\0\1\0\6\0\0\0\0\0\0"
enum { TURNED_CLOCKWISE = ORIENT_TRANSPOSE | ORIENT_MIRROR_Y };

static inline Texels read_texels(const char *path, uint32_t width, uint32_t height,
                                 TexelFormat format)
{
    Texels texels;
    Error error;
    cr_assert(texels_read(&texels, path, &error), "%s", error.message);
    cr_assert_eq(texels.width, width);
    cr_assert_eq(texels.height, height);
    cr_assert_eq(texels.format, format);
    return texels;
}

/* The image, turned upright, has these 8-bit texels, each as 0xRRGGBBAA. */
static inline void expect_texels(const char *path, uint32_t width, uint32_t height,
                                 const uint32_t *expected)
{
    Texels texels;
    Error error;
    cr_assert(texels_read(&texels, path, &error), "%s", error.message);
    const Texels *view = texels_view(&texels, texels_view_steps(&texels, VIEW_UPRIGHT));
    cr_assert(view->width == width && view->height == height && view->format == TEXELS_U8);
    for (size_t i = 0; i < (size_t)width * height; i++) {
        uint32_t found = be32toh(((const uint32_t *)view->rgba)[i]);
        cr_expect_eq(found, expected[i], "texel %zu is %08X, not %08X", i, found, expected[i]);
    }
    texels_free(&texels);
}

static inline double srgb_to_linear(double encoded)
{
    return encoded <= 0.04045 ? encoded / 12.92 : pow((encoded + 0.055) / 1.055, 2.4);
}

/* As a surface's colour, the first texel is this in linear Rec. 709, to 0.1% of white or of the
 * value. */
static inline void expect_color(const char *path, double red, double green, double blue)
{
    Texels texels;
    Error error;
    cr_assert(texels_read(&texels, path, &error), "%s", error.message);
    cr_expect_null(texels.unhonoured, "%s", texels.unhonoured);
    const Texels *view = texels_view(&texels, texels_view_steps(&texels, TEXELS_VIEW_COUNT - 1));
    const double expected[] = {red, green, blue};
    for (size_t i = 0; i < 3; i++) {
        double value = (double)texel_value(view, i);
        value = view->is_linear || view->format == TEXELS_FLOAT ? value : srgb_to_linear(value);
        cr_expect(fabs(value - expected[i]) <= 1e-3 * fmax(expected[i], 1),
                  "channel %zu is %g, not %g", i, value, expected[i]);
    }
    texels_free(&texels);
}

/* The image is read, but for a part of its colour space that has these words. */
static inline void expect_unhonoured(const char *path, const char *words)
{
    Texels texels;
    Error error;
    cr_assert(texels_read(&texels, path, &error), "%s", error.message);
    cr_expect(texels.unhonoured && strstr(texels.unhonoured, words), "nothing of '%s'", words);
    cr_expect_null(texels.transform);
    texels_free(&texels);
}

static inline void expect_refusal(const char *path, const char *part_of_message)
{
    Texels texels;
    Error error;
    cr_assert_not(texels_read(&texels, path, &error), "no error with '%s'", part_of_message);
    cr_expect_eq(error.status, STATUS_BAD_SCENE);
    cr_expect(strstr(error.message, path), "'%s' lacks the path", error.message);
    cr_expect(strstr(error.message, part_of_message), "'%s' lacks '%s'", error.message,
              part_of_message);
    cr_expect_null(texels.rgba);
}

/* Cuts the file off at a tenth of its size, two tenths and so on. */
static inline void expect_refusal_when_cut(const char *name)
{
    size_t size = 0;
    const char *bytes = scratch_read(name, &size);
    for (size_t tenths = 0; tenths < 10; tenths++) {
        expect_refusal(scratch_write_bytes(name, bytes, size * tenths / 10), "");
    }
}
