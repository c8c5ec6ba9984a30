/* The colour spaces that a PNG declares, ICC profiles among them. Its texel is (0.6, 0.4, 0.2). */
#include "tests/image/png_writer.h"
#include "tests/image/profiles.h"

#define GAMMA_OF_1 "\0\x01\x86\xA0"

/* Kind 3, with the numbers 2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92 and 0.04045. */
#define SRGB_CURVE \
    "para\0\0\0\0\0\3\0\0\0\2\x66\x66\0\0\xF2\xA7\0\0\x0D\x59\0\0\x13\xD0\0\0\x0A\x5B"

static const char *with_chunk(const char *type, const void *data, size_t size)
{
    Png png = brown_png();
    put_chunk(&png.chunks, type, data, size);
    return write_any_png(&png, "a.png");
}

static const char *with_profile(File profile)
{
    File chunk = {0};
    put(&chunk, BYTES("name\0\0"));
    put_compressed(&chunk, &profile);
    const char *path = with_chunk("iCCP", chunk.items, chunk.count);
    array_free(&chunk);
    array_free(&profile);
    return path;
}

/* Such an image is used as it is stored, with no second copy. */
static void expect_plain_srgb(const char *path)
{
    Texels texels = read_texels(path, 1, 1, TEXELS_U8);
    cr_expect(!texels.is_linear && !texels.unhonoured);
    cr_expect_eq(texels_view_steps(&texels, TEXELS_VIEW_COUNT - 1), 0);
    texels_free(&texels);
}

/* The matrix from Display P3 to Rec. 709, to four places. */
static void expect_from_p3(const char *path, double r, double g, double b)
{
    expect_color(path, 1.2249 * r - 0.2249 * g, -0.0421 * r + 1.0421 * g,
                 -0.0196 * r - 0.0786 * g + 1.0983 * b);
}

Test(color_space, a_gamma_applies_unless_it_stands_for_srgb)
{
    expect_color(with_chunk("gAMA", BYTES(GAMMA_OF_1)), 0.6, 0.4, 0.2);
    expect_color(with_chunk("gAMA", BYTES("\0\0\xC3\x50")), 0.36, 0.16, 0.04);
    expect_plain_srgb(with_chunk("gAMA", BYTES("\0\0\xB1\x8F")));
    expect_plain_srgb(with_chunk("gAMA", BYTES("\0\0\0\0")));

    Png png = brown_png();
    put_chunk(&png.chunks, "gAMA", BYTES(GAMMA_OF_1));
    put_chunk(&png.chunks, "sRGB", BYTES("\0"));
    expect_plain_srgb(write_any_png(&png, "a.png"));
}

Test(color_space, chromaticities_give_the_primaries)
{
    const uint32_t p3[] = {31270, 32900, 68000, 32000, 26500, 69000, 15000, 6000};
    File numbers = {0};
    for (size_t i = 0; i < COUNT_OF(p3); i++) {
        put_big_endian(&numbers, p3[i], 4);
    }
    Png png = brown_png();
    put_chunk(&png.chunks, "cHRM", numbers.items, numbers.count);
    put_chunk(&png.chunks, "gAMA", BYTES(GAMMA_OF_1));
    expect_from_p3(write_any_png(&png, "a.png"), 0.6, 0.4, 0.2);
    array_free(&numbers);
}

/* The matrix from Rec. 2020 is that of ITU-R BT.2407. */
Test(color_space, code_points_give_the_primaries_and_the_curve)
{
    expect_plain_srgb(with_chunk("cICP", BYTES("\1\x0D\0\1")));
    expect_color(
        with_chunk("cICP", BYTES("\x09\x08\0\1")), 1.6605 * 0.6 - 0.5876 * 0.4 - 0.0728 * 0.2,
        -0.1246 * 0.6 + 1.1329 * 0.4 - 0.0083 * 0.2, -0.0182 * 0.6 - 0.1006 * 0.4 + 1.1187 * 0.2);
    expect_unhonoured(with_chunk("cICP", BYTES("\x09\x10\0\1")), "PQ");
    expect_unhonoured(with_chunk("cICP", BYTES("\1\x0D\0\0")), "narrow range");
}

Test(color_space, a_profile_has_a_gamma_a_table_or_a_formula)
{
    expect_color(with_profile(make_linear_profile()), 0.6, 0.4, 0.2);
    File squares = make_profile("RGB ", SRGB_COLORANTS, BYTES("curv\0\0\0\0\0\0\0\1\2\0"));
    expect_color(with_profile(squares), 0.36, 0.16, 0.04);
    File grey = make_profile("GRAY", P3_COLORANTS, BYTES("curv\0\0\0\0\0\0\0\1\2\0"));
    expect_color(with_profile(grey), 0.36, 0.16, 0.04);
    File quarter_at_half =
        make_profile("RGB ", SRGB_COLORANTS, BYTES("curv\0\0\0\0\0\0\0\3\0\0\x40\0\xFF\xFF"));
    expect_color(with_profile(quarter_at_half), 0.4, 0.2, 0.1);
    expect_plain_srgb(with_profile(make_profile("RGB ", SRGB_COLORANTS, BYTES(SRGB_CURVE))));
}

Test(color_space, a_phone_s_display_p3_is_converted)
{
    expect_from_p3(with_profile(make_profile("RGB ", P3_COLORANTS, BYTES(SRGB_CURVE))),
                   srgb_to_linear(0.6), srgb_to_linear(0.4), srgb_to_linear(0.2));
}

Test(color_space, any_other_profile_is_named)
{
    expect_unhonoured(with_profile(make_profile("CMYK", P3_COLORANTS, BYTES(LINEAR_CURVE))),
                      "CMYK");
    expect_unhonoured(with_profile(make_profile("RGB ", P3_COLORANTS, BYTES("mAB "))),
                      "not tone curves");
    expect_unhonoured(with_chunk("iCCP", BYTES("name\0\0rubbish")), "damaged");
}
