#include <tiffio.h>

#include "tests/image/profiles.h"

/* Neither is a multiple of a tile's side or of a strip's rows. */
enum { WIDTH = 19, HEIGHT = 18, TILE = 16, STRIP_ROWS = 5 };

/* The caller sets any further tags. `mode` is that of TIFFOpen. */
static TIFF *start(const char *mode, int width, int height, int photometric, int samples, int bits)
{
    TIFF *tiff = TIFFOpen(scratch_path("a.tif"), mode);
    cr_assert_not_null(tiff);
    TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, width);
    TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, height);
    TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, photometric);
    TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, samples);
    TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, bits);
    return tiff;
}

/* Writes the pixels as one strip. */
static const char *finish(TIFF *tiff, const void *pixels, size_t size)
{
    cr_assert_eq(TIFFWriteEncodedStrip(tiff, 0, (void *)pixels, (tmsize_t)size), (tmsize_t)size);
    TIFFClose(tiff);
    return scratch_path("a.tif");
}

typedef struct {
    bool is_tiled, is_planar, is_deep, has_alpha;
} Layout;

static uint16_t painted(const Layout *layout, size_t x, size_t y, size_t channel)
{
    return (uint16_t)((1009 * x + 307 * y + 77 * channel) % (layout->is_deep ? 65536 : 256));
}

static void write_chunk(TIFF *tiff, const Layout *layout, uint32_t left, uint32_t top,
                        uint16_t plane)
{
    size_t width = layout->is_tiled ? TILE : WIDTH;
    size_t height = layout->is_tiled ? TILE : HEIGHT - top < STRIP_ROWS ? HEIGHT - top : STRIP_ROWS;
    size_t samples = layout->is_planar ? 1 : 3 + layout->has_alpha;
    File chunk = {0};
    for (size_t i = 0; i < width * height * samples; i++) {
        size_t pixel = i / samples;
        uint16_t value =
            painted(layout, left + pixel % width, top + pixel / width, plane + i % samples);
        put_little_endian(&chunk, value, 1 + layout->is_deep);
    }
    if (layout->is_tiled) {
        TIFFWriteTile(tiff, chunk.items, left, top, 0, plane);
    } else {
        TIFFWriteEncodedStrip(tiff, TIFFComputeStrip(tiff, top, plane), chunk.items,
                              (tmsize_t)chunk.count);
    }
    array_free(&chunk);
}

static void write_painted(const Layout *layout, const char *mode, int compression)
{
    int samples = 3 + layout->has_alpha;
    TIFF *tiff = start(mode, WIDTH, HEIGHT, PHOTOMETRIC_RGB, samples, layout->is_deep ? 16 : 8);
    TIFFSetField(tiff, TIFFTAG_COMPRESSION, compression);
    TIFFSetField(tiff, TIFFTAG_PLANARCONFIG,
                 layout->is_planar ? PLANARCONFIG_SEPARATE : PLANARCONFIG_CONTIG);
    TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, samples - 3, (uint16_t[]){EXTRASAMPLE_UNASSALPHA});
    if (layout->is_tiled) {
        TIFFSetField(tiff, TIFFTAG_TILEWIDTH, TILE);
        TIFFSetField(tiff, TIFFTAG_TILELENGTH, TILE);
    } else {
        TIFFSetField(tiff, TIFFTAG_ROWSPERSTRIP, STRIP_ROWS);
    }
    for (int plane = 0; plane < (layout->is_planar ? samples : 1); plane++) {
        for (uint32_t top = 0; top < HEIGHT; top += layout->is_tiled ? TILE : STRIP_ROWS) {
            for (uint32_t left = 0; left < WIDTH; left += layout->is_tiled ? TILE : WIDTH) {
                write_chunk(tiff, layout, left, top, (uint16_t)plane);
            }
        }
    }
    TIFFClose(tiff);
}

/* The modes are little-endian, big-endian and BigTIFF. */
Test(tiff, every_layout_keeps_its_samples)
{
    const char *const modes[] = {"wl", "wb", "w8"};
    const int compressions[] = {COMPRESSION_NONE, COMPRESSION_LZW, COMPRESSION_ADOBE_DEFLATE};
    for (int kind = 0; kind < 16; kind++) {
        Layout layout = {kind & 1, kind & 2, kind & 4, kind & 8};
        write_painted(&layout, modes[kind % 3], compressions[kind / 3 % 3]);
        Texels texels = read_texels(scratch_path("a.tif"), WIDTH, HEIGHT,
                                    layout.is_deep ? TEXELS_U16 : TEXELS_U8);
        cr_expect(texels.has_alpha == layout.has_alpha && !texels.is_premultiplied);
        float most = layout.is_deep ? 65535 : 255;
        for (size_t i = 0; i < (size_t)4 * WIDTH * HEIGHT; i++) {
            float stored = (float)painted(&layout, i / 4 % WIDTH, i / 4 / WIDTH, i % 4) / most;
            cr_assert_eq(texel_value(&texels, i), i % 4 < 3 || layout.has_alpha ? stored : 1,
                         "value %zu of kind %d", i, kind);
        }
        texels_free(&texels);
    }
}

static const char *write_floats(const void *rgb, int bits)
{
    TIFF *tiff = start("w", 1, 1, PHOTOMETRIC_RGB, 3, bits);
    TIFFSetField(tiff, TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_IEEEFP);
    return finish(tiff, rgb, 3 * (size_t)bits / 8);
}

Test(tiff, floats_of_any_size_are_linear)
{
    expect_color(write_floats((uint16_t[]){0x3800, 0x5640, 0xBC00}, 16), 0.5, 100, 0);
    expect_color(write_floats((float[]){0.5f, 100, NAN}, 32), 0.5, 100, 0);
    expect_color(write_floats((double[]){0.5, 100, -1}, 64), 0.5, 100, 0);
}

Test(tiff, deep_integers_keep_their_top_16_bits)
{
    for (int i = 0; i < 4; i++) {
        size_t size = 3 + i / 2;
        TIFF *tiff = start(i % 2 ? "wb" : "wl", 1, 1, PHOTOMETRIC_MINISBLACK, 1, 8 * (int)size);
        uint32_t sample = 0x80008000 >> (32 - 8 * size);
        Texels texels = read_texels(finish(tiff, &sample, size), 1, 1, TEXELS_U16);
        cr_expect_eq(*(const uint16_t *)texels.rgba, 0x8000);
        texels_free(&texels);
    }
}

Test(tiff, a_strip_that_is_left_out_is_black)
{
    TIFF *tiff = start("w", 1, 2, PHOTOMETRIC_RGB, 3, 8);
    TIFFSetField(tiff, TIFFTAG_COMPRESSION, COMPRESSION_LZW);
    TIFFSetField(tiff, TIFFTAG_ROWSPERSTRIP, 1);
    expect_texels(finish(tiff, BYTES("\1\2\3")), 1, 2, (uint32_t[]){0x010203FF, 0x000000FF});
}

Test(tiff, grey_palettes_and_inks_become_rgb)
{
    TIFF *tiff = start("w", 2, 1, PHOTOMETRIC_MINISWHITE, 1, 4);
    expect_texels(finish(tiff, BYTES("\x1F")), 2, 1, (uint32_t[]){0xEEEEEEFF, 0x000000FF});

    tiff = start("w", 2, 1, PHOTOMETRIC_PALETTE, 1, 1);
    TIFFSetField(tiff, TIFFTAG_COLORMAP, (uint16_t[]){0x1111, 0x4444}, (uint16_t[]){0x2222, 0x5555},
                 (uint16_t[]){0x3333, 0x6666});
    expect_texels(finish(tiff, BYTES("\x80")), 2, 1, (uint32_t[]){0x445566FF, 0x112233FF});

    tiff = start("w", 1, 1, PHOTOMETRIC_SEPARATED, 4, 8);
    expect_texels(finish(tiff, (uint8_t[]){0, 255, 155, 204}, 4), 1, 1, (uint32_t[]){0x330014FF});
}

/* By TIFF's default coefficients, red is Y + 1.402 Cr and green is Y - 0.714 Cr. */
Test(tiff, ycbcr_becomes_rgb)
{
    TIFF *tiff = start("w", 1, 1, PHOTOMETRIC_YCBCR, 3, 8);
    TIFFSetField(tiff, TIFFTAG_YCBCRSUBSAMPLING, 1, 1);
    expect_texels(finish(tiff, (uint8_t[]){100, 128, 128 + 10}, 3), 1, 1, (uint32_t[]){0x725D64FF});
}

Test(tiff, has_an_orientation_a_profile_and_premultiplied_alpha)
{
    File profile = make_linear_profile();
    TIFF *tiff = start("w", 1, 2, PHOTOMETRIC_RGB, 4, 8);
    TIFFSetField(tiff, TIFFTAG_ORIENTATION, ORIENTATION_RIGHTTOP);
    TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, 1, (uint16_t[]){EXTRASAMPLE_ASSOCALPHA});
    TIFFSetField(tiff, TIFFTAG_ICCPROFILE, (uint32_t)profile.count, profile.items);
    const char *path = finish(tiff, BYTES("\1\2\3\xFF\x33\x22\x11\x55"));
    expect_texels(path, 2, 1, (uint32_t[]){0x33221155, 0x010203FF});
    expect_color(path, 0.6, 0.4, 0.2);
    array_free(&profile);
}

Test(tiff, a_bad_file_is_refused)
{
    write_painted(&(Layout){0}, "w", COMPRESSION_LZW);
    expect_refusal_when_cut("a.tif");

    TIFF *tiff = start("w", 20000, 20000, PHOTOMETRIC_RGB, 3, 8);
    TIFFSetField(tiff, TIFFTAG_COMPRESSION, COMPRESSION_LZW);
    expect_refusal(finish(tiff, BYTES("rgb")), "the end of its 20000 by 20000");

    tiff = start("w", 8, 1, PHOTOMETRIC_MINISWHITE, 1, 1);
    TIFFSetField(tiff, TIFFTAG_COMPRESSION, COMPRESSION_JBIG);
    TIFFWriteRawStrip(tiff, 0, BYTES("fax"));
    TIFFClose(tiff);
    expect_refusal(scratch_path("a.tif"), "compression 34661 cannot be read");

    tiff = start("w", 1, 1, PHOTOMETRIC_MINISBLACK, 1, 64);
    TIFFSetField(tiff, TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_COMPLEXIEEEFP);
    expect_refusal(finish(tiff, (float[]){1, 2}, 8), "cannot be read");
}
