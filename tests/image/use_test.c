/* What a file declares counts for some uses of an image, and not for others. */
#include <tiffio.h>

#include "tests/image/png_writer.h"
#include "tests/render/readings.h"

/* `color` shows an image as a colour, and `number` as data, at these coordinates. */
#define SHARED                                                                           \
    "let unit = quad { corner = 0; u = [1, 0, 0]; v = [0, 1, 0] }\n"                     \
    "fn from(name, encoding = \"auto\") = image { file = name; encoding = encoding\n"    \
    "    filter = \"nearest\" }\n"                                                       \
    "fn color(t, u = 0.5, v = 0.5) { at(u, v); instance { of = unit; emission = t } }\n" \
    "fn number(t, u = 0.5, v = 0.5) { at(u, v); sky\n"                                   \
    "    instance { of = unit; material = mix { a = black; b = white; amount = t } } }\n"

#define SRGB_BROWN                                                    \
    {                                                                 \
        srgb_to_linear(0.6), srgb_to_linear(0.4), srgb_to_linear(0.2) \
    }

static void write_brown(const char *name, const char *type, const char *data, size_t size)
{
    Png png = brown_png();
    put_chunk(&png.chunks, type, data, size);
    write_any_png(&png, name);
}

/* A glowing triangle in a glTF file, which has the image as its emission. */
static void write_gltf(const char *image)
{
    scratch_write_bytes("a.bin", (float[]){0, 0, 0, 4, 0, 0, 0, 4, 0, 0, 0, 0, 0, 0, 0}, 60);
    char *text = format_text(
        "{\"asset\": {\"version\": \"2.0\"}, \"scenes\": [{\"nodes\": [0]}], \"nodes\": "
        "[{\"mesh\": 0}],"
        "\"meshes\": [{\"primitives\": [{\"attributes\": {\"POSITION\": 0, \"TEXCOORD_0\": 1}, "
        "\"material\": 0}]}],"
        "\"materials\": [{\"emissiveFactor\": [1, 1, 1], \"emissiveTexture\": {\"index\": 0}}],"
        "\"textures\": [{\"source\": 0}], \"images\": [{\"uri\": \"%s\"}],"
        "\"buffers\": [{\"uri\": \"a.bin\", \"byteLength\": 60}],"
        "\"bufferViews\": [{\"buffer\": 0, \"byteLength\": 60}], \"accessors\": ["
        "{\"bufferView\": 0, \"componentType\": 5126, \"count\": 3, \"type\": \"VEC3\"},"
        "{\"bufferView\": 0, \"byteOffset\": 36, \"componentType\": 5126, \"count\": 3, \"type\": "
        "\"VEC2\"}]}",
        image);
    scratch_write("a.gltf", text);
    release(text);
}

Test(image_use, a_colour_space_counts_only_in_a_colour_outside_gltf)
{
    write_brown("linear.png", "gAMA", BYTES("\0\x01\x86\xA0"));
    write_brown("squares.png", "gAMA", BYTES("\0\0\xC3\x50"));
    write_gltf("squares.png");
    const Reading readings[] = {
        {"color(from(\"linear.png\"))", {0.6, 0.4, 0.2}},
        {"color(from(\"linear.png\", \"srgb\"))", SRGB_BROWN},
        {"color(from(\"squares.png\"))", {0.36, 0.16, 0.04}},
        {"color(from(\"squares.png\", \"linear\"))", {0.6, 0.4, 0.2}},
        {"number(from(\"squares.png\"))", GREY(0.6)},
        {"at(0, 0); environment { color = from(\"squares.png\") }", {0.36, 0.16, 0.04}},
        {"at(1, 1); mesh { file = \"a.gltf\" }", SRGB_BROWN},
    };
    expect_readings(SHARED, readings, 1024);
}

/* Turned clockwise, the left texel is the top one. */
Test(image_use, an_orientation_counts_in_colours_and_data)
{
    Png png = {2, 1, TYPE_GREY, 8, .samples = (uint16_t[]){51, 153}};
    put_chunk(&png.chunks, "eXIf", BYTES(EXIF_TURNED));
    write_any_png(&png, "turned.png");
    const Reading readings[] = {
        {"color(from(\"turned.png\"), 0.75, 0.75)", GREY(srgb_to_linear(0.2))},
        {"number(from(\"turned.png\"), 0.25, 0.25)", GREY(0.6)},
    };
    expect_readings(SHARED, readings, 1024);
}

Test(image_use, premultiplied_light_stays_so_in_an_environment)
{
    TIFF *tiff = TIFFOpen(scratch_path("a.tif"), "w");
    const int tags[][2] = {{TIFFTAG_IMAGEWIDTH, 1},
                           {TIFFTAG_IMAGELENGTH, 1},
                           {TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK},
                           {TIFFTAG_SAMPLESPERPIXEL, 2},
                           {TIFFTAG_BITSPERSAMPLE, 32},
                           {TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_IEEEFP}};
    for (size_t i = 0; i < COUNT_OF(tags); i++) {
        TIFFSetField(tiff, (uint32_t)tags[i][0], tags[i][1]);
    }
    TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, 1, (uint16_t[]){EXTRASAMPLE_ASSOCALPHA});
    TIFFWriteScanline(tiff, (float[]){0.2f, 0.25f}, 0, 0);
    TIFFClose(tiff);
    const Reading readings[] = {
        {"color(from(\"a.tif\"))", GREY(0.8)},
        {"at(0, 0); environment { color = from(\"a.tif\") }", GREY(0.2)},
    };
    expect_readings(SHARED, readings, 16);
}

Test(image_use, a_space_that_is_ignored_gets_one_warning)
{
    write_brown("pq.png", "cICP", BYTES("\x09\x10\0\1"));
    const Reading twice[] = {{"color(from(\"pq.png\")); sphere { center = 9; material = diffuse { "
                              "color = image { file = \"pq.png\"; scale = [2, 2] } } }",
                              SRGB_BROWN}};
    Run run = expect_readings(SHARED, twice, 16);
    cr_expect_eq(count_occurrences(run.err, "pq.png: ignored a cICP transfer function"), 1, "%s",
                 run.err);
    const Reading as_data[] = {{"number(from(\"pq.png\"))", GREY(0.6)}};
    cr_expect_not(contains(expect_readings(SHARED, as_data, 1024).err, "warning"));
}
