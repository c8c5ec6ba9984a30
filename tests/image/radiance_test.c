#include <stb_image_write.h>

#include "tests/image/images.h"

/* With an exponent of 129, a mantissa of 128 is 1. */
#define ONE_HALF_QUARTER "\x80\x40\x20\x81"

static const char *write_hdr(const char *header, const char *pixels, size_t size)
{
    File file = {0};
    put(&file, BYTES("#?RADIANCE\n"));
    put(&file, header, strlen(header));
    put(&file, pixels, size);
    return save(&file, "a.hdr");
}

/* Rows under eight pixels are stored flat, and longer ones in runs. */
Test(radiance, gives_linear_floats)
{
    enum { COUNT = 128 };
    float rgb[3 * COUNT];
    for (int i = 0; i < 3 * COUNT; i++) {
        int run = i / 12;
        rgb[i] = (float)(1024 * (run + i % 3));
    }
    for (int width = 4; width <= 16; width *= 4) {
        stbi_write_hdr(scratch_path("a.hdr"), width, COUNT / width, 3, rgb);
        Texels texels = read_texels(scratch_path("a.hdr"), width, COUNT / width, TEXELS_FLOAT);
        const float *rgba = texels.rgba;
        for (int i = 0; i < 4 * COUNT; i++) {
            cr_assert_eq(rgba[i], i % 4 == 3 ? 1 : rgb[i / 4 * 3 + i % 4]);
        }
        texels_free(&texels);
        expect_refusal_when_cut("a.hdr");
    }
}

Test(radiance, the_oldest_runs_repeat_a_pixel)
{
    const char *path = write_hdr("\n-Y 1 +X 259\n", BYTES(ONE_HALF_QUARTER "\1\1\1\2\1\1\1\1"));
    Texels texels = read_texels(path, 1 + 2 + 256, 1, TEXELS_FLOAT);
    cr_expect_eq(texel_value(&texels, 4 * 258 + 1), 0.5f);
    texels_free(&texels);
}

Test(radiance, is_divided_by_every_exposure_and_correction)
{
    expect_color(write_hdr("EXPOSURE=2\nEXPOSURE= 2.5e-1\n\n-Y 1 +X 1\n", BYTES(ONE_HALF_QUARTER)),
                 2, 1, 0.5);
    expect_color(
        write_hdr("COLORCORR=1 2 0.25\r\nEXPOSURE=0\r\n\r\n-Y 1 +X 1\r\n", BYTES(ONE_HALF_QUARTER)),
        1, 0.25, 1);
}

/* Exchanging two primaries exchanges their channels. A white of 179 lumens is one watt. */
Test(radiance, has_primaries_or_is_xyz)
{
    expect_color(write_hdr("PRIMARIES= .3 .6 .64 .33 .15 .06 .3127 .329\n\n-Y 1 +X 1\n",
                           BYTES(ONE_HALF_QUARTER)),
                 0.5, 1, 0.25);
    expect_color(write_hdr("FORMAT=32-bit_rle_xyze\n\n-Y 1 +X 1\n", BYTES("\xB3\xB3\xB3\x88")), 1,
                 1, 1);
}

/* The file holds two rows, "123" and "456". Y runs up the picture, and X to the right. */
Test(radiance, has_any_of_eight_orientations)
{
    const char *const cases[][2] = {{"\n-Y 2 +X 3\n", "123456"}, {"\n-Y 2 -X 3\n", "321654"},
                                    {"\n+Y 2 +X 3\n", "456123"}, {"\n+Y 2 -X 3\n", "654321"},
                                    {"\n+X 2 -Y 3\n", "142536"}, {"\n+X 2 +Y 3\n", "362514"},
                                    {"\n-X 2 -Y 3\n", "415263"}, {"\n-X 2 +Y 3\n", "635241"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *path = write_hdr(cases[i][0], BYTES("1..\x88"
                                                        "2..\x88"
                                                        "3..\x88"
                                                        "4..\x88"
                                                        "5..\x88"
                                                        "6..\x88"));
        Texels texels = read_texels(path, 3, 2, TEXELS_FLOAT);
        const Texels *view = texels_view(&texels, texels_view_steps(&texels, VIEW_UPRIGHT));
        cr_expect_eq(view->width, i < 4 ? 3 : 2);
        for (size_t j = 0; j < 6; j++) {
            cr_expect_eq(texel_value(view, 4 * j), (float)cases[i][1][j], "with %s", cases[i][0]);
        }
        texels_free(&texels);
    }
}

Test(radiance, a_bad_file_is_refused)
{
    expect_refusal(write_hdr("\n-Y 9000 +X 9000\n", "", 0), "the end of its 9000 by 9000");
    expect_refusal(write_hdr("\n-Y 1 +Y 1\n", BYTES(ONE_HALF_QUARTER)),
                   "byte 12: the HDR's header");
    expect_refusal(write_hdr("\n-Y 1 +X 8\n", BYTES("\2\2\0\x08\x89?")),
                   "byte 22: the file is damaged");
}
