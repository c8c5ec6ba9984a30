#include "tests/image/profiles.h"

enum { RUNS_OF_8_BITS = 1, RUNS_OF_4_BITS = 2, BIT_FIELDS = 3, EMBEDDED_JPEG = 4 };

#define RED 0xFF0000FF
#define GREEN 0x00FF00FF
#define BLUE 0x0000FFFF

typedef struct {
    int32_t width, height;
    uint32_t bits, compression;
    uint32_t header_size; /* 0 for the usual 40 bytes */
    uint32_t masks[4];
    bool is_linear; /* by a profile, which needs a header of 124 bytes */
    double gamma;   /* for each channel, in a header of 108 bytes */
    bool has_offset_of_palette;
} Bmp;

/* The palette is red, green and blue. */
static const char *write_bmp(Bmp bmp, const char *pixels, size_t size)
{
    uint32_t header_size = bmp.header_size ? bmp.header_size : 40;
    uint32_t masks_size = header_size == 40 && bmp.compression == BIT_FIELDS ? 12 : 0;
    uint32_t entry_size = header_size == 12 ? 3 : 4;
    uint32_t pixels_at = 14 + header_size + masks_size + 3 * entry_size;
    File profile = make_linear_profile();
    uint32_t header[31] = {header_size, bmp.width, bmp.height, bmp.bits << 16 | 1, bmp.compression};
    if (header_size == 12) {
        header[1] = (uint32_t)(bmp.height << 16 | bmp.width);
        header[2] = header[3];
    }
    memcpy(header + 10, bmp.masks, sizeof bmp.masks);
    header[14] = bmp.is_linear ? 0x4D424544 : 0; /* "MBED" */
    header[8] = 3;
    for (int i = 24; i < 27; i++) {
        header[i] = (uint32_t)(bmp.gamma * 65536);
    }
    header[28] = pixels_at + (uint32_t)size - 14;
    header[29] = (uint32_t)profile.count;

    File file = {0};
    put(&file, BYTES("BM\0\0\0\0\0\0\0\0"));
    put_little_endian(&file, bmp.has_offset_of_palette ? 14 + header_size : pixels_at, 4);
    put(&file, header, header_size + masks_size);
    for (int i = 0; i < 3; i++) {
        put_little_endian(&file, 0xFF0000 >> 8 * i, entry_size);
    }
    put(&file, pixels, size);
    put(&file, profile.items, bmp.is_linear ? profile.count : 0);
    array_free(&profile);
    return save(&file, "a.bmp");
}

Test(bmp, rows_are_padded_and_start_from_either_end)
{
    expect_texels(write_bmp((Bmp){1, 2, .bits = 24}, BYTES("\3\2\1?\6\5\4?")), 1, 2,
                  (uint32_t[]){0x040506FF, 0x010203FF});
    expect_texels(write_bmp((Bmp){1, -2, .bits = 24}, BYTES("\3\2\1?\6\5\4")), 1, 2,
                  (uint32_t[]){0x010203FF, 0x040506FF});
    expect_refusal_when_cut("a.bmp");
}

Test(bmp, a_palette_has_indices_of_any_size)
{
    const uint32_t expected[] = {GREEN, RED, GREEN};
    expect_texels(write_bmp((Bmp){3, 1, .bits = 1}, BYTES("\xA0???")), 3, 1, expected);
    expect_texels(write_bmp((Bmp){3, 1, .bits = 4}, BYTES("\x10\x10??")), 3, 1, expected);
    expect_texels(write_bmp((Bmp){3, 1, .bits = 8}, BYTES("\1\0\1?")), 3, 1, expected);
    expect_texels(write_bmp((Bmp){3, 1, 8, .header_size = 12}, BYTES("\1\0\1?")), 3, 1, expected);
}

Test(bmp, the_offset_may_leave_out_the_palette)
{
    expect_texels(write_bmp((Bmp){1, 1, 8, .has_offset_of_palette = true}, BYTES("\2???")), 1, 1,
                  (uint32_t[]){BLUE});
}

/* 16 of 31 is 132 of 255, and 32 of 63 is 130. */
Test(bmp, masks_pick_the_channels)
{
    expect_texels(write_bmp((Bmp){1, 1, .bits = 16}, BYTES("\x10\x7C")), 1, 1,
                  (uint32_t[]){0xFF0084FF});
    Bmp bmp = {1, 1, 16, BIT_FIELDS, .masks = {0xF800, 0x7E0, 0x1F}};
    expect_texels(write_bmp(bmp, BYTES("\x1F\x04")), 1, 1, (uint32_t[]){0x0082FFFF});
    bmp = (Bmp){1, 1, 32, BIT_FIELDS, 108, .masks = {0xFF000000, 0xFF0000, 0xFF00, 0xFF}};
    expect_texels(write_bmp(bmp, BYTES("\4\3\2\1")), 1, 1, (uint32_t[]){0x01020304});
}

Test(bmp, the_spare_byte_is_alpha_unless_it_is_always_0)
{
    expect_texels(write_bmp((Bmp){2, 1, .bits = 32}, BYTES("\3\2\1\0\6\5\4\0")), 2, 1,
                  (uint32_t[]){0x010203FF, 0x040506FF});
    expect_texels(write_bmp((Bmp){2, 1, .bits = 32}, BYTES("\3\2\1\0\6\5\4\7")), 2, 1,
                  (uint32_t[]){0x01020300, 0x04050607});
}

/* Three literal pixels and the row's end; then a jump over one pixel, a run and the image's end. */
Test(bmp, runs_repeat_copy_and_jump)
{
    expect_texels(write_bmp((Bmp){3, 2, 8, .compression = RUNS_OF_8_BITS},
                            BYTES("\0\3\2\1\0?\0\0\0\2\1\0\2\2\0\1")),
                  3, 2, (uint32_t[]){0, BLUE, BLUE, BLUE, GREEN, RED});
    expect_texels(write_bmp((Bmp){3, 2, 4, .compression = RUNS_OF_4_BITS},
                            BYTES("\0\3\x21\0\0\0\0\2\1\0\2\x21\0\1")),
                  3, 2, (uint32_t[]){0, BLUE, GREEN, BLUE, GREEN, RED});
}

Test(bmp, has_a_profile_or_a_gamma)
{
    Bmp bmp = {1, 1, 24, .header_size = 124, .is_linear = true};
    expect_color(write_bmp(bmp, BYTES("\x33\x66\x99?")), 0.6, 0.4, 0.2);
    bmp = (Bmp){1, 1, 24, .header_size = 108, .gamma = 2};
    expect_color(write_bmp(bmp, BYTES("\x33\x66\x99?")), 0.36, 0.16, 0.04);
    bmp.gamma = 0.5;
    expect_color(write_bmp(bmp, BYTES("\x33\x66\x99?")), 0.36, 0.16, 0.04);
}

Test(bmp, a_bad_file_is_refused)
{
    expect_refusal(write_bmp((Bmp){9000, 9000, .bits = 24}, BYTES("rgb")), "its 9000 by 9000");
    expect_refusal(write_bmp((Bmp){9000, 9000, 8, .compression = RUNS_OF_8_BITS}, BYTES("\0\1")),
                   "its 9000 by 9000");
    expect_refusal(write_bmp((Bmp){3, 2, 8, .compression = RUNS_OF_8_BITS}, BYTES("\3\1\0\0")),
                   "cut off");
    expect_refusal(write_bmp((Bmp){1, 1, 0, .compression = EMBEDDED_JPEG}, BYTES("?")),
                   "compression 4 cannot be read");
}
