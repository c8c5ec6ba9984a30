/* Images, patterns and vertex colours. */
#include <zlib.h>

#include "tests/render/pngs.h"
#include "tests/render/readings.h"

/* `color` shows a texture as a colour, and `number` as data, at these coordinates. */
#define SHARED                                                               \
    "let unit = quad { corner = 0; u = [1, 0, 0]; v = [0, 1, 0] }\n"         \
    "fn color(t, u, v) { at(u, v); instance { of = unit; emission = t } }\n" \
    "fn number(t, u, v) { at(u, v); sky\n"                                   \
    "    instance { of = unit; material = mix { a = black; b = white; amount = t } } }\n"

#define FOUR(more) "image { file = \"four.png\"; " more " }"

TestSuite(texture, .init = write_four_png);

Test(texture, image_lookup)
{
    const Reading readings[] = {
        {"color(" FOUR("") ", 0.25, 0.75)", {1, 0, 0}},
        {"color(" FOUR("") ", 0.375, 0.75)", {0.75, 0.25, 0}},
        {"color(" FOUR("") ", 0.25, 0.375)", {0.25, 0, 0.75}},
        {"color(" FOUR("") ", 0.125, 0.75)", {0.75, 0.25, 0}},
        {"color(" FOUR("") ", 0.25, 0.875)", {0.75, 0, 0.25}},
        {"color(" FOUR("wrap = \"clamp\"") ", 0.125, 0.875)", {1, 0, 0}},
        {"color(" FOUR("wrap = \"clamp\"; offset = [3, 3]") ", 0.25, 0.25)", {0, 1, 0}},
        {"color(" FOUR("filter = \"nearest\"") ", 0.49, 0.49)", {0, 0, 1}},
        {"color(" FOUR("filter = \"nearest\"") ", 0.51, 0.49)", BROWN},
        {"color(" FOUR("scale = [2, -1]; offset = [-3.25, 0]") ", 0.5, 0.25)", {0, 1, 0}},
    };
    expect_readings(SHARED, readings, 16);
}

/* Turning (0.25, 0.75) by 90 degrees gives (-0.75, 0.25). */
Test(texture, an_image_is_scaled_then_rotated_then_offset)
{
    const Reading readings[] = {
        {"color(" FOUR("rotate = 90") ", 0.25, 0.75)", {0, 0, 1}},
        {"color(" FOUR("rotate = -90") ", 0.25, 0.75)", {0, 1, 0}},
        {"color(" FOUR("rotate = 90; scale = [3, 1]") ", 0.25, 0.75)", {1, 0, 0}},
        {"color(" FOUR("rotate = 90; offset = [0.5, 0]") ", 0.25, 0.75)", BROWN},
    };
    expect_readings(SHARED, readings, 16);
}

/* The lookup is at (1.25, 1.25). */
Test(texture, each_axis_has_its_own_wrap)
{
#define WRAPPED(wrap) "color(" FOUR("offset = 1; wrap = " wrap) ", 0.25, 0.25)"
    const Reading readings[] = {
        {WRAPPED("\"mirror\""), {0, 1, 0}},
        {WRAPPED("[\"repeat\", \"repeat\"]"), {0, 0, 1}},
        {WRAPPED("[\"repeat\", \"mirror\"]"), {1, 0, 0}},
        {WRAPPED("[\"mirror\", \"repeat\"]"), BROWN},
        {WRAPPED("[\"repeat\", \"clamp\"]"), {1, 0, 0}},
        {"color(" FOUR("offset = 1.5; wrap = [\"clamp\", \"mirror\"]") ", 0.25, 0.25)", BROWN},
        {"color(" FOUR("offset = [-1, 0]; wrap = \"mirror\"") ", 0.99, 0.75)", {1, 0, 0}},
    };
    expect_readings(SHARED, readings, 16);
}

Test(texture, an_inline_mesh_has_colours)
{
#define CORNERS "colors = [[1, 0, 0], [0, 1, 0], [0, 0, 1]]"
    const Reading readings[] = {
        {"sky; mesh { shard(); " CORNERS " }", {0.5, 0.2, 0.3}},
        {"sky; mesh { shard(); colors = [[0.1, 0.2, 0.3]] }", {0.1, 0.2, 0.3}},
        {"sky; mesh { shard(); " CORNERS "; material = white }", GREY(1)},
        {"mesh { shard(); " CORNERS "; emission = vertex_color { } }", {0.5, 0.2, 0.3}},
    };
    expect_readings(
        "at(0.2, 0.3)\n"
        "fn shard() { positions = [[0, 0, 0], [1, 0, 0], [0, 1, 0]]; faces = [[0, 1, 2]] }",
        readings, 128);
}

static void append_chunk(Text *png, const void *kind_and_data, uint32_t size)
{
    uint32_t length = __builtin_bswap32(size - 4);
    uint32_t check = __builtin_bswap32((uint32_t)crc32(0, kind_and_data, size));
    memcpy(array_extend(png, 4), &length, 4);
    memcpy(array_extend(png, size), kind_and_data, size);
    memcpy(array_extend(png, 4), &check, 4);
}

/* One texel of (128, 384, 640), none of which eight bits can hold. */
static void write_deep_png(void)
{
    static const uint8_t row[] = {0, 0, 128, 1, 128, 2, 128};
    uint8_t data[64] = "IDAT";
    uLongf size = sizeof data - 4;
    cr_assert_eq(compress(data + 4, &size, row, sizeof row), Z_OK);
    Text png = {0};
    text_append(&png, "\x89PNG\r\n\x1a\n");
    append_chunk(&png, "IHDR\0\0\0\1\0\0\0\1\x10\2\0\0\0", 17);
    append_chunk(&png, data, (uint32_t)size + 4);
    append_chunk(&png, "IEND", 4);
    scratch_write_bytes("deep.png", png.items, png.count);
    array_free(&png);
}

Test(texture, channels_and_encodings)
{
#define BROWN_AS(use, more) use "(" FOUR("filter = \"nearest\"; " more) ", 0.75, 0.25)"
    write_deep_png();
    cr_assert(stbi_write_hdr(scratch_path("float.hdr"), 1, 1, 3, (float[]){0.5f, 0.25f, 0.75f}));
    const double step = 128.0 / 65535;
    const Reading readings[] = {
        {BROWN_AS("color", "encoding = \"linear\""), {128.0 / 255, 64.0 / 255, 8.0 / 255}},
        {BROWN_AS("color", "channel = \"g\""), GREY(from_srgb(64.0 / 255))},
        {BROWN_AS("color", "channel = \"a\""), GREY(0.2)},
        {BROWN_AS("number", ""), GREY(128.0 / 255)},
        {BROWN_AS("number", "channel = \"g\""), GREY(64.0 / 255)},
        {BROWN_AS("number", "encoding = \"srgb\""), GREY(from_srgb(128.0 / 255))},
        {"color(image { file = \"deep.png\"; encoding = \"linear\" }, 0.5, 0.5)",
         {step, 3 * step, 5 * step}},
        {"color(image { file = \"deep.png\" }, 0.5, 0.5)",
         {from_srgb(step), from_srgb(3 * step), from_srgb(5 * step)}},
        {"color(image { file = \"float.hdr\" }, 0.5, 0.5)", {0.5, 0.25, 0.75}},
        {"color(image { file = \"float.hdr\"; encoding = \"srgb\" }, 0.5, 0.5)",
         {from_srgb(0.5), from_srgb(0.25), from_srgb(0.75)}},
    };
    expect_readings(SHARED, readings, 4096);
}

Test(texture, checkers_and_vertex_colors)
{
    scratch_write("colors.obj", "v 0 0 0 1 0 0\nv 1 0 0 0 1 0\nv 0 1 0 0 0 1\nf 1 2 3\n");
    const Reading readings[] = {
        {"color(checker { a = 2; b = 3; scale = 4 }, 0.1, 0.1)", GREY(2)},
        {"color(checker { a = 2; b = 3; scale = 4 }, 0.3, 0.1)", GREY(3)},
        {"color(checker { a = 2; b = 3; scale = 4 }, 0.3, 0.8)", GREY(2)},
        {"sky; look([-0.5, 5, -0.5], [-0.5, 0, -0.5])\n"
         "plane { material = diffuse { color = checker { a = 0.2; b = 0.7 } } }",
         GREY(0.7)},
        {"color(checker { scale = 2; b = checker { scale = 3; a = " FOUR("") " } }, 0.75, 0.25)",
         BROWN},
        {"fn nest(n) = n == 0 ? 3 : noise { a = nest(n - 1); b = nest(n - 1); octaves = 1 }\n"
         "color(nest(8), 0.3, 0.6)",
         GREY(3)},
        {"sky; at(0.5, 0.125); mesh { file = \"colors.obj\" }", {0.375, 0.5, 0.125}},
        {"at(-0.5, 0.125)\n"
         "mesh { file = \"colors.obj\"; emission = vertex_color { }; scale = [-1, 1, 1] }",
         {0.375, 0.5, 0.125}},
        {"color(vertex_color { }, 0.5, 0.5)", GREY(1)},
    };
    expect_readings(SHARED, readings, 16);
}

/* The value at [0.3, 0.4, 0] is pinned, so that users' marble stays as it is. */
Test(texture, noise_is_fixed_in_the_space_of_its_shape)
{
    const double pinned = 0.3542;
    const Reading readings[] = {
        {"at(0, 0); quad { emission = noise { a = 1; b = 3 } }", GREY(2)},
        {"at(0.3, 0.4); quad { emission = noise { } }", GREY(pinned)},
        {"at(0.1, 0.4 / 3); quad { emission = noise { scale = 3 } }", GREY(pinned)},
        {"at(0.3, 0.4); sphere { center = [0.3, 0.4, -2]; radius = 2; emission = noise { } }",
         GREY(pinned)},
        {"at(0.6, 0.4)\n"
         "sphere { center = [0.3, 0.4, -2]; radius = 2; scale = [2, 1, 1]; emission = noise { } }",
         GREY(pinned)},
        {"at(6.2, 0.6)\n"
         "quad { emission = noise { }; scale = 2; rotate = [0, 0, 90]; translate = [7, 0, 0] }",
         GREY(pinned)},
        {"at(-1.6, 0.4); instance { scale = [-2, 1, 1]\n"
         "    of = stored(quad { emission = noise { }; translate = [0.5, 0, 0] }) }",
         GREY(pinned)},
    };
    expect_readings("", readings, 4);
}

static long peak_bytes(int side)
{
    uint8_t *texels = allocate((size_t)side * side, 3);
    write_png("wall.png", side, 3, texels);
    release(texels);
    scratch_write("wall.scn", "quad { emission = image { file = \"wall.png\" } }");
    Run run = expect_success(run_render("wall.scn --size 2x2 -s 1 --stats -"));
    const char *field = strstr(run.out, "peak_device_bytes");
    cr_assert(field);
    return strtol(strchr(field, ':') + 1, NULL, 10);
}

Test(texture, an_8_bit_image_takes_four_bytes_a_texel_on_the_device)
{
    long growth = peak_bytes(1024) - peak_bytes(1);
    cr_expect_leq(growth, 4.5 * 1024 * 1024, "it takes %ld bytes", growth);
}
