/* PLY in text and in both byte orders. */
#include <criterion/criterion.h>
#include <criterion/redirect.h>

#include "src/base/text.h"
#include "tests/import/meshes.h"

#define XYZ "property float x\nproperty float y\nproperty float z\n"
#define CORNERS "property list uchar int vertex_indices\n"
#define ASCII "ply\nformat ascii 1.0\n"
#define ASCII_TRIANGLE ASCII "element vertex 3\n" XYZ "element face 1\n" CORNERS "end_header\n"
#define THREE_POINTS "0 0 0\n1 0 0\n0 1 0\n"

typedef struct {
    char bytes[1024];
    size_t size;
    bool big_endian;
} Binary;

static Binary start(const char *header)
{
    Binary file = {.size = strlen(header), .big_endian = strstr(header, "big_endian")};
    memcpy(file.bytes, header, file.size);
    return file;
}

static void put(Binary *file, uint64_t bits, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        file->bytes[file->size++] = (char)(bits >> 8 * (file->big_endian ? size - 1 - i : i));
    }
}

static void put_float(Binary *file, float value)
{
    uint32_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    put(file, bits, sizeof bits);
}

static void put_double(Binary *file, double value)
{
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    put(file, bits, sizeof bits);
}

static void put_face(Binary *file, size_t count, const uint32_t *corners)
{
    put(file, count, 1);
    for (size_t i = 0; i < count; i++) {
        put(file, corners[i], 4);
    }
}

static const char *save(const Binary *file)
{
    return scratch_write_bytes("a.ply", file->bytes, file->size);
}

static Mesh read_text(const char *text)
{
    return read_mesh(scratch_write("a.ply", text));
}

static void expect_bad_text(const char *text, const char *part_of_message)
{
    expect_refusal(scratch_write("a.ply", text), part_of_message);
}

/* A unit square's vertices, a triangle that ends in `last_index`, a quad and a triangle. */
static Binary square(float first_x, uint32_t last_index)
{
    Binary file = start("ply\nformat binary_little_endian 1.0\nelement vertex 4\n" XYZ
                        "element face 3\n" CORNERS "end_header\n");
    const float positions[] = {first_x, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0};
    for (size_t i = 0; i < COUNT_OF(positions); i++) {
        put_float(&file, positions[i]);
    }
    put_face(&file, 3, (uint32_t[]){2, 1, last_index});
    put_face(&file, 4, (uint32_t[]){0, 1, 2, 3});
    put_face(&file, 3, (uint32_t[]){3, 1, 0});
    return file;
}

Test(ply, text_gives_every_attribute)
{
    Mesh mesh = read_text("\xEF\xBB\xBF" ASCII "comment element face 9\nMade by a scanner\n"
                          "element vertex 3\nproperty uchar blue\nproperty uchar green\n"
                          "property uchar red\nproperty float quality\n" XYZ "property float nx\n"
                          "property float ny\nproperty float nz\nproperty float s\n"
                          "property float t\nelement face 1\n" CORNERS "end_header\r\n"
                          "0 128 255 nan 1 2 3 0 0 1 0.25 0.5\r\n\r\n"
                          "0 0 0 0 4 5 6\r\n0 1 0 1 1\r\n0 0 0 0 7 8 0 1 0 0 0 0 \r\n3 2 1 0");
    expect_floats(mesh.positions.values, 1, 2, 3, 4, 5, 6, 7, 8, 0);
    expect_indices(mesh.positions.indices, 2, 1, 0);
    expect_floats(mesh.normals.values, 0, 0, 1, 0, 1, 0, 1, 0, 0);
    expect_floats(mesh.uvs[0].values, 0.25f, 0.5f, 1, 1, 0, 0);
    expect_floats(mesh.colors.values, 1, LINEAR_128, 0);
    cr_expect(!mesh.normals.indices && !mesh.uvs[0].indices && !mesh.colors.indices);
    mesh_free(&mesh);
}

Test(ply, binary_faces_may_differ_in_size)
{
    Binary file = square(0, 0);
    Mesh mesh = read_mesh(save(&file));
    cr_assert_eq(mesh.triangle_count, 4);
    expect_indices(mesh.positions.indices, 2, 1, 0, 0, 1, 2, 0, 2, 3, 3, 1, 0);
    mesh_free(&mesh);
}

static void expect_odd_layout_is_read(const char *byte_order)
{
    char *header = format_text("ply\nformat binary_%s_endian 1.0\nelement face 1\n"
                               "property list int16 ushort vertex_index\nproperty int flags\n"
                               "element camera 1\nproperty list uchar double view\n"
                               "element vertex 3\nproperty double x\nproperty short y\n"
                               "property int8 z\nend_header\n",
                               byte_order);
    Binary file = start(header);
    release(header);
    for (uint64_t length_then_index = 4; length_then_index-- > 0;) {
        put(&file, length_then_index, 2);
    }
    put(&file, 77, 4);
    put(&file, 1, 1);
    put_double(&file, 9);
    for (int i = 1; i <= 3; i++) {
        put_double(&file, 0.5 * i);
        put(&file, (uint64_t)(int64_t)(-300 * i), 2);
        put(&file, (uint64_t)(int64_t)-i, 1);
    }
    Mesh mesh = read_mesh(save(&file));
    expect_floats(mesh.positions.values, 0.5f, -300, -1, 1, -600, -2, 1.5f, -900, -3);
    expect_indices(mesh.positions.indices, 2, 1, 0);
    mesh_free(&mesh);
}

Test(ply, types_and_elements_may_come_in_any_order)
{
    expect_odd_layout_is_read("little");
    expect_odd_layout_is_read("big");
}

Test(ply, binary_data_may_start_with_a_line_feed)
{
    const char *ends[] = {"\n", "\r\n", "\r"};
    for (size_t i = 0; i < COUNT_OF(ends); i++) {
        const char *end = ends[i];
        char *text = format_text("ply%sformat binary_little_endian 1.0%selement vertex 1%s"
                                 "property uchar x%sproperty uchar y%sproperty uchar z%s"
                                 "end_header%s\n\r\n",
                                 end, end, end, end, end, end, end);
        Mesh mesh = read_text(text);
        expect_floats(mesh.positions.values, 10, 13, 10);
        cr_expect_eq(mesh.triangle_count, 0);
        mesh_free(&mesh);
        release(text);
    }
}

Test(ply, faces_may_carry_textures_and_colors)
{
    const char *image = scratch_write("skin b.png", "");
    scratch_write("a.png", "");
    Mesh mesh = read_text(ASCII "comment TextureFile a.png\ncomment TextureFile Skin B.png\n"
                                "element vertex 3\n" XYZ "element face 2\n" CORNERS
                                "property list uchar float texcoord\nproperty int texnumber\n"
                                "property uchar red\nproperty uchar green\nproperty uchar blue\n"
                                "end_header\n" THREE_POINTS "3 0 1 2 0 0 255 0 0\n"
                                "3 2 1 0 6 0 0 1 0 0.5 1 1 0 128 0\n");
    expect_indices(mesh.uvs[0].indices, MESH_NONE, MESH_NONE, MESH_NONE, 0, 1, 2);
    expect_floats(mesh.uvs[0].values, 0, 0, 1, 0, 0.5f, 1);
    expect_indices(mesh.colors.indices, 0, 0, 0, 1, 1, 1);
    expect_floats(mesh.colors.values, 1, 0, 0, 0, LINEAR_128, 0);
    expect_indices(mesh.triangle_materials, 0, 1);
    cr_expect_str_eq(mesh.materials.items[1].color_map.path, image);
    mesh_free(&mesh);
}

static void expect_red(const char *type, const char *written, float expected)
{
    char *text = format_text(ASCII "element vertex 1\n" XYZ "property %s red\nproperty %s green\n"
                                   "property %s blue\nend_header\n0 0 0 %s 0 0\n",
                             type, type, type, written);
    Mesh mesh = read_text(text);
    expect_floats(mesh.colors.values, expected, 0, 0);
    mesh_free(&mesh);
    release(text);
}

Test(ply, integer_colors_are_srgb_and_floats_linear)
{
    expect_red("uchar", "1", 1 / 255.0f / 12.92f);
    expect_red("ushort", "32896", LINEAR_128);
    expect_red("float", "0.5", 0.5f);
    expect_red("float", "1", 1);
}

Test(ply, mitsuba_numbers_its_colors)
{
    Mesh mesh = read_text(ASCII "element vertex 1\n" XYZ "property float color_0\n"
                                "property float color_1\nproperty float color_2\nend_header\n"
                                "0 0 0 0.5 0.25 0.125\n");
    expect_floats(mesh.colors.values, 0.5f, 0.25f, 0.125f);
    mesh_free(&mesh);
}

Test(ply, strips_keep_their_winding)
{
    Mesh mesh = read_text(ASCII "element vertex 4\n" XYZ "element tristrips 1\n"
                                "property list int int vertex_indices\nend_header\n" THREE_POINTS
                                "1 1 0\n8 0 1 2 3 -1 3 2 1\n");
    cr_assert_eq(mesh.triangle_count, 3);
    expect_indices(mesh.positions.indices, 0, 1, 2, 2, 1, 3, 3, 2, 1);
    mesh_free(&mesh);
}

Test(ply, bad_text_is_refused_at_its_line)
{
    expect_bad_text(ASCII_TRIANGLE THREE_POINTS "3 0 1 3\n", ":13: vertex index 3 is out of range");
    expect_bad_text(ASCII_TRIANGLE THREE_POINTS "3 0 -1 2\n", ":13: vertex index -1");
    expect_bad_text(ASCII_TRIANGLE THREE_POINTS "-3 0 1 2\n", ":13: a list cannot have the length");
    expect_bad_text(ASCII_TRIANGLE THREE_POINTS "3 0 1", ":13: the file is cut off");
    expect_bad_text(ASCII_TRIANGLE "0 0 0\n1 nan 0\n0 1 0\n3 0 1 2\n", ":11: a vertex is NaN");
    expect_bad_text(ASCII_TRIANGLE "0 0 0\n1,5 0 0\n0 1 0\n3 0 1 2\n", ":11: '1,5' has a decimal");
    expect_bad_text(ASCII_TRIANGLE "0 0 0 1\n1 0 0\n0 1 0\n3 0 1 2\n", ":10: the line's values");
}

Test(ply, bad_binary_is_refused_at_its_offset)
{
    Binary bad_index = square(0, 4);
    Binary negative_index = square(0, UINT32_MAX);
    Binary bad_vertex = square(NAN, 0);
    expect_refusal(save(&bad_index), "byte 217: vertex index 4 is out of range");
    expect_refusal(save(&negative_index), "byte 217: vertex index -1 is out of range");
    expect_refusal(save(&bad_vertex), "byte 169: a vertex is NaN");
}

Test(ply, binary_cut_off_anywhere_is_refused)
{
    Binary file = square(0, 0);
    size_t header_size = (size_t)(strstr(file.bytes, "end_header") - file.bytes);
    while (file.size-- > 0) {
        expect_refusal(save(&file), file.size >= header_size ? "cut off" : "");
    }
}

Test(ply, a_bad_header_is_refused)
{
    expect_bad_text(ASCII "element vertex 900000000000\n" XYZ "end_header\n0 0 0\n",
                    ":3: the header declares 900000000000 of 'vertex'");
    expect_bad_text(ASCII "element vertex -1\n" XYZ "end_header\n", ":3: expected a count");
    expect_bad_text(ASCII "element vertex 0\n" XYZ "end_header\n", "no faces and no points");
    expect_bad_text(ASCII "element vertex 1\nproperty float x\nend_header\n0\n", "x, y and z");
    expect_bad_text(ASCII "element vertex 1\nproperty real x\n", ":4: expected a type");
    expect_bad_text(ASCII XYZ, ":3: a property comes before any element");
    expect_bad_text("ply\nend_header\n", "no 'format' line");
    expect_bad_text("solid cube\n", "no PLY file");
}

#define ONE_POINT                                                                                  \
    "ply\nformat ascii 1.0\nelement vertex 1\nproperty float x\nproperty float y\nproperty float " \
    "z\n"

static void expect_omissions(const char *names)
{
    char *expected = format_text("render: warning: %s: ignored what is not supported: %s\n",
                                 scratch_path("a.ply"), names);
    cr_expect_stderr_eq_str(expected);
    release(expected);
}

Test(ply, gaussian_splats_are_colored_points, .init = cr_redirect_stderr)
{
    Mesh mesh = read_mesh(scratch_write(
        "a.ply", ONE_POINT
        "property float f_dc_0\nproperty float f_dc_1\nproperty float f_dc_2\n"
        "property float opacity\nproperty float scale_0\nproperty float scale_1\nend_header\n"
        "0 0 0 9 0.00695080 -9 1 1 1\n"));
    expect_floats(mesh.colors.values, 1, LINEAR_128, 0);
    expect_omissions("'opacity', 'scale_*'");
    mesh_free(&mesh);
}

#define CHUNK_RANGES                                                     \
    "property float min_x\nproperty float min_y\nproperty float min_z\n" \
    "property float max_x\nproperty float max_y\nproperty float max_z\n"
#define PACKED "property uint packed_position\nproperty uint packed_color\n"

Test(ply, compressed_splats_are_unpacked_by_their_chunks, .init = cr_redirect_stderr)
{
    Text text = {0};
    text_append(&text, ASCII "element chunk 2\n" CHUNK_RANGES "element vertex 257\n" PACKED
                             "property uint packed_scale\nend_header\n"
                             "0 0 0 2047 1023 2047\n-1 -2 -3 4 5 6\n");
    for (int i = 0; i < 256; i++) {
        text_append(&text, "%u %u 0\n", 7u << 21 | 8u << 11 | 9u, 0xFF8000FFu);
    }
    text_append(&text, "%u 0 0\n", 1023u << 11);
    Mesh mesh = read_text(text.items);
    cr_assert_eq(mesh.positions.count, 257);
    expect_floats(mesh.positions.values + (size_t)3 * 255, 7, 8, 9, -1, 5, -3);
    expect_floats(mesh.colors.values, 1, LINEAR_128, 0);
    expect_omissions("'packed_scale'");
    mesh_free(&mesh);
    array_free(&text);
}

Test(ply, a_chunk_may_give_the_range_of_its_colors)
{
    Mesh mesh = read_text(ASCII "element chunk 1\n" CHUNK_RANGES
                                "property float min_g\nproperty float max_g\n"
                                "element vertex 1\n" PACKED "end_header\n"
                                "0 0 0 1 1 1 0.50196078 1\n0 0\n");
    expect_floats(mesh.colors.values, 0, LINEAR_128, 0);
    mesh_free(&mesh);
}

Test(ply, a_packed_vertex_without_its_chunk_is_refused)
{
    expect_refusal(scratch_write("a.ply", ASCII "element chunk 0\nelement vertex 1\n" PACKED
                                                "end_header\n0 0\n"),
                   ":8: no 'chunk'");
}

Test(ply, only_an_alpha_that_would_show_is_a_warning, .init = cr_redirect_stderr)
{
    const char *const values[] = {"0", "255", "128"};
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        char *text = format_text(ONE_POINT "property float confidence\nproperty uchar alpha\n"
                                           "element edge 0\nend_header\n0 0 0 1 %s\n",
                                 values[i]);
        Mesh mesh = read_mesh(scratch_write("a.ply", text));
        mesh_free(&mesh);
        release(text);
    }
    expect_omissions("'alpha'");
}
