/* Small PNG files for scenes to use. */
#pragma once

#include <criterion/criterion.h>
#include <math.h>
#include <stb_image_write.h>
#include <stdint.h>

#include "tests/support/scratch.h"

/* Its red is u, and its green v. */
#define UV_TEXTURE \
    "let uv = image { file = \"uv.png\"; scale = [0.5, 0.5]; offset = [0.25, 0.25] }\n"

/* The top row comes first. */
static inline void write_png(const char *name, int side, int channels, const uint8_t *texels)
{
    cr_assert(stbi_write_png(scratch_path(name), side, side, channels, texels, 0));
}

static inline void write_uv_png(void)
{
    write_png("uv.png", 2, 3, (uint8_t[]){0, 255, 0, 255, 255, 0, 0, 0, 0, 255, 0, 0});
}

/* Red and green, above blue and a brown of (128, 64, 8) that has an alpha of 0.2. */
static inline void write_four_png(void)
{
    write_png("four.png", 2, 4,
              (uint8_t[]){255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255, 128, 64, 8, 51});
}

static inline double from_srgb(double encoded)
{
    return encoded <= 0.04045 ? encoded / 12.92 : pow((encoded + 0.055) / 1.055, 2.4);
}

#define BROWN                                                               \
    {                                                                       \
        from_srgb(128.0 / 255), from_srgb(64.0 / 255), from_srgb(8.0 / 255) \
    }
