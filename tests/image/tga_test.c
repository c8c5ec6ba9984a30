#include "tests/image/images.h"

enum { INDEXED = 1, COLOR = 2, GREY = 3, RUNS = 8, FROM_RIGHT = 0x10, FROM_TOP = 0x20 };

/* It is 2 by 2, and has a comment. A palette has two colours of 24 bits, numbered from 5. */
static File make_tga(uint8_t type, uint8_t bits, uint8_t descriptor, const char *data, size_t size)
{
    bool has_palette = type % RUNS == INDEXED;
    File file = {0};
    put(&file, (uint8_t[12]){2, has_palette, type, 5, 0, 2, 0, 24}, 12);
    put(&file, (uint8_t[]){2, 0, 2, 0, bits, descriptor, 'h', 'i'}, 8);
    put(&file, "\3\2\1\6\5\4", has_palette ? 6 : 0);
    put(&file, data, size);
    return file;
}

static void expect_tga(File file, uint32_t a, uint32_t b, uint32_t c, uint32_t d)
{
    expect_texels(save(&file, "a.tga"), 2, 2, (uint32_t[]){a, b, c, d});
    expect_refusal_when_cut("a.tga");
}

Test(tga, starts_from_any_corner)
{
    const uint32_t a = 0x010101FF;
    const uint32_t b = 0x020202FF;
    const uint32_t c = 0x030303FF;
    const uint32_t d = 0x040404FF;
    expect_tga(make_tga(GREY, 8, FROM_TOP, BYTES("\1\2\3\4")), a, b, c, d);
    expect_tga(make_tga(GREY, 8, 0, BYTES("\1\2\3\4")), c, d, a, b);
    expect_tga(make_tga(GREY, 8, FROM_RIGHT, BYTES("\1\2\3\4")), d, c, b, a);
    expect_tga(make_tga(GREY, 8, FROM_TOP | FROM_RIGHT, BYTES("\1\2\3\4")), b, a, d, c);
}

/* Each is a run of three, which crosses into the second row, and then one literal pixel. */
Test(tga, has_runs_of_any_kind_of_pixel)
{
    expect_tga(make_tga(COLOR + RUNS, 32, FROM_TOP, BYTES("\x82\3\2\1\4\0\7\6\5\0")), 0x01020304,
               0x01020304, 0x01020304, 0x05060700);
    expect_tga(make_tga(COLOR + RUNS, 24, FROM_TOP, BYTES("\x82\3\2\1\0\7\6\5")), 0x010203FF,
               0x010203FF, 0x010203FF, 0x050607FF);
    expect_tga(make_tga(COLOR + RUNS, 16, FROM_TOP, BYTES("\x82\0\x7C\0\xFF\x03")), 0xFF0000FF,
               0xFF0000FF, 0xFF0000FF, 0x00FFFFFF);
    expect_tga(make_tga(GREY + RUNS, 16, FROM_TOP, BYTES("\x82\1\2\0\3\4")), 0x01010102, 0x01010102,
               0x01010102, 0x03030304);
    expect_tga(make_tga(INDEXED + RUNS, 8, FROM_TOP, BYTES("\x82\6\0\5")), 0x040506FF, 0x040506FF,
               0x040506FF, 0x010203FF);
}

/* Four pixels of (51, 34, 17, 85). The last byte of the extension area says what the alpha is. */
static const char *write_with_alpha_type(uint8_t type)
{
    File file = make_tga(COLOR + RUNS, 32, 8, BYTES("\x83\x11\x22\x33\x55"));
    uint32_t extension_at = (uint32_t)file.count;
    put(&file, (uint8_t[495]){495 % 256, 495 / 256, [494] = type}, 495);
    put_little_endian(&file, extension_at, 4);
    put(&file, BYTES("\0\0\0\0TRUEVISION-XFILE.\0"));
    return save(&file, "a.tga");
}

Test(tga, may_be_premultiplied)
{
    expect_texels(write_with_alpha_type(3), 2, 2,
                  (uint32_t[]){0x33221155, 0x33221155, 0x33221155, 0x33221155});
    expect_color(write_with_alpha_type(3), srgb_to_linear(0.2), srgb_to_linear(0.4 / 3),
                 srgb_to_linear(0.2 / 3));
    expect_color(write_with_alpha_type(4), srgb_to_linear(0.6), srgb_to_linear(0.4),
                 srgb_to_linear(0.2));
}
