#include <webp/encode.h>

#include "tests/image/profiles.h"

enum { RIFF_BYTES = 12, ANIMATED = 0x02, HAS_EXIF = 0x08, HAS_PROFILE = 0x20 };

/* A brown texel beside a half-transparent one. */
static File encode_lossless(void)
{
    const uint8_t rgba[] = {153, 102, 51, 255, 1, 2, 3, 128};
    uint8_t *bytes = NULL;
    size_t size = WebPEncodeLosslessRGBA(rgba, 2, 1, sizeof rgba, &bytes);
    File file = {0};
    put(&file, bytes, size);
    WebPFree(bytes);
    return file;
}

static void put_chunk(File *file, const char *type, const void *data, size_t size)
{
    put(file, type, 4);
    put_little_endian(file, (uint32_t)size, 4);
    put(file, data, size);
    put(file, "", size % 2);
}

/* The same picture in the extended container, with a profile and an orientation. */
static const char *write_extended(uint8_t flags)
{
    File simple = encode_lossless();
    File profile = make_linear_profile();
    File file = {0};
    put(&file, simple.items, RIFF_BYTES);
    put_chunk(&file, "VP8X", (uint8_t[10]){flags, [4] = 2 - 1}, 10);
    put_chunk(&file, "ICCP", profile.items, profile.count);
    put(&file, simple.items + RIFF_BYTES, simple.count - RIFF_BYTES);
    put_chunk(&file, "XMP ", BYTES("odd"));
    put_chunk(&file, "EXIF", BYTES(EXIF_TURNED));
    memcpy(file.items + 4, &(uint32_t){htole32((uint32_t)file.count - 8)}, 4);
    array_free(&simple);
    array_free(&profile);
    return save(&file, "a.webp");
}

Test(webp, a_lossless_one_keeps_its_bytes)
{
    File file = encode_lossless();
    const char *path = save(&file, "a.webp");
    expect_texels(path, 2, 1, (uint32_t[]){0x996633FF, 0x01020380});
    Texels texels = read_texels(path, 2, 1, TEXELS_U8);
    cr_expect(texels.has_alpha && !texels.is_premultiplied);
    texels_free(&texels);
    expect_refusal_when_cut("a.webp");
}

/* YUV of the narrow range may round each channel by two steps. */
Test(webp, a_lossy_one_is_opaque_and_close)
{
    const uint8_t rgb[] = {153, 102, 51};
    uint8_t *bytes = NULL;
    size_t size = WebPEncodeRGB(rgb, 1, 1, sizeof rgb, 100, &bytes);
    Texels texels = read_texels(scratch_write_bytes("a.webp", bytes, size), 1, 1, TEXELS_U8);
    const uint8_t *rgba = texels.rgba;
    cr_expect(!texels.has_alpha && rgba[3] == 255);
    for (int i = 0; i < 3; i++) {
        cr_expect_leq(abs(rgba[i] - rgb[i]), 2);
    }
    texels_free(&texels);
    WebPFree(bytes);
}

Test(webp, has_an_orientation_and_a_profile)
{
    const char *path = write_extended(HAS_EXIF | HAS_PROFILE);
    expect_texels(path, 1, 2, (uint32_t[]){0x996633FF, 0x01020380});
    expect_color(path, 0.6, 0.4, 0.2);
}

Test(webp, an_animation_is_refused_as_one)
{
    expect_refusal(write_extended(ANIMATED), "an animated WebP");
}
