#include "tests/image/png_writer.h"

enum { MAX_SIDE = 19 };

static const struct {
    uint32_t color_type, depth;
} KINDS[] = {{TYPE_GREY, 1},        {TYPE_GREY, 2},      {TYPE_GREY, 4},      {TYPE_GREY, 8},
             {TYPE_GREY, 16},       {TYPE_INDEXED, 1},   {TYPE_INDEXED, 2},   {TYPE_INDEXED, 4},
             {TYPE_INDEXED, 8},     {TYPE_RGB, 8},       {TYPE_RGB, 16},      {TYPE_GREY_ALPHA, 8},
             {TYPE_GREY_ALPHA, 16}, {TYPE_RGB_ALPHA, 8}, {TYPE_RGB_ALPHA, 16}};

static uint8_t palette_value(size_t index, size_t channel)
{
    return (uint8_t)(7 * index + 50 * channel);
}

static void add_palette(Png *png)
{
    uint8_t palette[3 * 256];
    for (size_t i = 0; i < sizeof palette; i++) {
        palette[i] = palette_value(i / 3, i % 3);
    }
    put_chunk(&png->chunks, "PLTE", palette, (size_t)3 << png->depth);
}

static float expected_value(const Png *png, size_t pixel, size_t channel)
{
    size_t count = png_channels(png->color_type);
    const uint16_t *samples = png->samples + pixel * count;
    float most = (float)((1 << png->depth) - 1);
    if (channel == 3) {
        return count % 2 == 0 ? (float)samples[count - 1] / most : 1;
    }
    return png->color_type == TYPE_INDEXED ? (float)palette_value(samples[0], channel) / 255
                                           : (float)samples[count > 2 ? channel : 0] / most;
}

static void expect_noise_to_return(Png png)
{
    uint16_t samples[4 * MAX_SIDE * MAX_SIDE];
    uint32_t state = 1;
    for (size_t i = 0; i < COUNT_OF(samples); i++) {
        state = state * 1664525 + 1013904223;
        samples[i] = (uint16_t)(state >> (32 - png.depth));
    }
    png.samples = samples;
    if (png.color_type == TYPE_INDEXED) {
        add_palette(&png);
    }
    Texels texels = read_texels(write_any_png(&png, "a.png"), png.width, png.height,
                                png.depth == 16 ? TEXELS_U16 : TEXELS_U8);
    cr_expect_eq(texels.has_alpha, png.color_type >= TYPE_GREY_ALPHA);
    for (size_t i = 0; i < (size_t)4 * png.width * png.height; i++) {
        cr_assert_eq(texel_value(&texels, i), expected_value(&png, i / 4, i % 4),
                     "value %zu, with type %u and depth %u", i, png.color_type, png.depth);
    }
    texels_free(&texels);
}

/* In the small sizes, some interlacing passes are empty. */
Test(png_input, every_kind_is_read_under_every_filter)
{
    const uint32_t sizes[][2] = {{1, 1}, {1, MAX_SIDE}, {3, 2}, {MAX_SIDE, MAX_SIDE}};
    for (size_t kind = 0; kind < COUNT_OF(KINDS); kind++) {
        for (size_t i = 0; i < 2 * COUNT_OF(sizes); i++) {
            expect_noise_to_return((Png){sizes[i / 2][0], sizes[i / 2][1], KINDS[kind].color_type,
                                         KINDS[kind].depth, .is_interlaced = i % 2});
        }
    }
}

Test(png_input, a_key_colour_or_the_palette_gives_transparency)
{
    Png grey = {2, 1, TYPE_GREY, 2, .samples = (uint16_t[]){1, 2}};
    put_chunk(&grey.chunks, "tRNS", BYTES("\0\2"));
    expect_texels(write_any_png(&grey, "a.png"), 2, 1, (uint32_t[]){0x555555FF, 0xAAAAAA00});

    Png rgb = {2, 1, TYPE_RGB, 8, .samples = (uint16_t[]){1, 2, 3, 1, 2, 4}};
    put_chunk(&rgb.chunks, "tRNS", BYTES("\0\1\0\2\0\3"));
    expect_texels(write_any_png(&rgb, "a.png"), 2, 1, (uint32_t[]){0x01020300, 0x010204FF});

    Png indexed = {2, 1, TYPE_INDEXED, 1, .samples = (uint16_t[]){0, 1}};
    put_chunk(&indexed.chunks, "PLTE", BYTES("\1\2\3\4\5\6"));
    put_chunk(&indexed.chunks, "tRNS", BYTES("\x80"));
    expect_texels(write_any_png(&indexed, "a.png"), 2, 1, (uint32_t[]){0x01020380, 0x040506FF});
}

/* Each picture is written by rows, and is what EXIF's definition makes of "123" above "456". */
Test(png_input, exif_gives_any_of_eight_orientations)
{
    const char *const pictures[] = {"123456", "321654", "654321", "456123",
                                    "142536", "415263", "635241", "362514"};
    for (size_t i = 0; i < 8; i++) {
        char exif[] = "II*\0\x08\0\0\0\1\0\x12\x01\3\0\1\0\0\0?\0\0\0\0\0\0\0";
        exif[18] = (char)(i + 1);
        Png png = {3, 2, TYPE_GREY, 8, .samples = (uint16_t[]){1, 2, 3, 4, 5, 6}};
        put_chunk(&png.chunks, "eXIf", BYTES(exif));
        uint32_t expected[6];
        for (size_t j = 0; j < 6; j++) {
            expected[j] = (uint32_t)(pictures[i][j] - '0') * 0x01010100 + 255;
        }
        expect_texels(write_any_png(&png, "a.png"), i < 4 ? 3 : 2, i < 4 ? 2 : 3, expected);
    }
}

Test(png_input, a_size_that_cannot_be_is_refused)
{
    Png png = brown_png();
    png.declared_side = 20000;
    expect_refusal(write_any_png(&png, "a.png"), "cut off before the end of its 20000 by 20000");
    png.declared_side = 32769;
    expect_refusal(write_any_png(&png, "a.png"), "the limit is 1 to 32768 a side");
    png.declared_side = 2;
    expect_refusal(write_any_png(&png, "a.png"), "byte 41: the PNG's pixels are cut off");
}

Test(png_input, damage_is_refused_at_its_chunk)
{
    Png png = brown_png();
    write_any_png(&png, "a.png");
    size_t size = 0;
    const char *bytes = scratch_read("a.png", &size);
    File damaged = {0};
    put(&damaged, bytes, 43);
    put(&damaged, (uint8_t[]){bytes[43] ^ 1}, 1);
    put(&damaged, bytes + 44, size - 44);
    expect_refusal(save(&damaged, "b.png"), "byte 33: the PNG is damaged");
    expect_refusal_when_cut("a.png");

    put_chunk(&png.chunks, "ABCD", "", 0);
    expect_refusal(write_any_png(&png, "a.png"), "a chunk that is not in the standard");
    png.color_type = TYPE_INDEXED;
    expect_refusal(write_any_png(&png, "a.png"), "without its palette");
    expect_refusal(scratch_write("a.png", "\x89PNG\n\x1A\n"), "a change of line ends");
}

Test(png_input, what_is_no_png_is_named)
{
    expect_refusal(scratch_write("a.png", "<html>"), "not a PNG, JPEG, WebP");
    expect_refusal(scratch_write("a.png", "GIF89a"), "a GIF image");
    expect_refusal(scratch_write("a.png", "\xABKTX 20"), "a KTX image");
    expect_refusal(scratch_write("a.png", "version https://git-lfs.github.com/spec/v1\n"),
                   "git lfs pull");
    expect_refusal(scratch_path("missing.png"), "No such file");
}
