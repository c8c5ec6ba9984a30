/* What the tests of the image readers share. */
#pragma once

#include <criterion/criterion.h>
#include <string.h>

#include "src/base/memory.h"
#include "src/import/image/texels.h"
#include "tests/support/scratch.h"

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
