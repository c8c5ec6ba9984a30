/* OBJ geometry, and what all mesh files share: text, gzip and names. */
#include <criterion/criterion.h>
#include <criterion/redirect.h>
#include <zlib.h>

#include "tests/import/meshes.h"

static Mesh read_obj(const char *text)
{
    return read_mesh(scratch_write("a.obj", text));
}

static void expect_bad_obj(const char *text, const char *part_of_message)
{
    expect_refusal(scratch_write("a.obj", text), part_of_message);
}

Test(obj, each_attribute_has_indices_of_its_own)
{
    Mesh mesh = read_obj(TRIANGLE_VERTICES "vt 0.25 0.5 9\nvt 0.75\nvn 0 0 1\nvn 0 0 -2\n"
                                           "f 1 2 3\nf 1/2/1 2/1/2 3/2/1\nf 3//2 2//2 1//1\n"
                                           "f 1/1 2/1 3/2\nf 1/0/ 2/0/ 3/1/\n");
    const uint32_t none = MESH_NONE;
    cr_assert_eq(mesh.triangle_count, 5);
    expect_indices(mesh.positions.indices, 0, 1, 2, 0, 1, 2, 2, 1, 0);
    expect_indices(mesh.uvs[0].indices, none, none, none, 1, 0, 1, none, none, none, 0, 0, 1, none,
                   none, 0);
    expect_indices(mesh.normals.indices, none, none, none, 0, 1, 0, 1, 1, 0, none, none, none);
    expect_floats(mesh.uvs[0].values, 0.25f, 0.5f, 0.75f, 0);
    expect_floats(mesh.normals.values, 0, 0, 1, 0, 0, -2);
    cr_expect_null(mesh.colors.values);
    cr_expect_null(mesh.triangle_materials);
    mesh_free(&mesh);
}

Test(obj, indices_count_back_or_ahead)
{
    Mesh mesh = read_obj(TRIANGLE_VERTICES "f -3 -2 -1\nf 4 +2 3\nv 5 5 5\nf -1 -2 -4\n");
    expect_indices(mesh.positions.indices, 0, 1, 2, 3, 1, 2, 3, 2, 0);
    mesh_free(&mesh);
}

Test(obj, text_from_any_system_reads_alike)
{
    const char *texts[] = {
        "\xEF\xBB\xBFv 0 0 0\r\nv 1 0 0\r\nv 0 2 0\r\nf 1 \\\r\n2 3\r\n",
        "v 0 0 0\rv 1 0 0\rv 0 2 0\rf 1 2\\\r3",
        "# C:\\models\\\n\tv\t0  0 0 \n\nv 1 0 0 1 # weight\ng a b\nv 0 \\ \n 2 0#\ns 1\n"
        "f 1 2 3 # done",
    };
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        Mesh mesh = read_obj(texts[i]);
        cr_assert_eq(mesh.triangle_count, 1);
        expect_floats(mesh.positions.values, 0, 0, 0, 1, 0, 0, 0, 2, 0);
        expect_indices(mesh.positions.indices, 0, 1, 2);
        mesh_free(&mesh);
    }
}

Test(obj, numbers_give_the_nearest_float)
{
    Mesh mesh = read_obj("v .5 -2. +1.25E+002\nv 0.1 1e-30 3.4e38\n"
                         "v 0.000000000000000000000012345678901234567890123 "
                         "123456789012345678901234567890 0e999999999999999999999\n");
    const float expected[] = {
        0.5f, -2, 125, 0.1f, 1e-30f, 3.4e38f, 1.2345678901234568e-23f, 1.2345678901234568e29f, 0};
    cr_expect_arr_eq(mesh.positions.values, expected, sizeof expected);
    cr_expect_eq(mesh.triangle_count, 0);
    mesh_free(&mesh);
}

Test(obj, vertex_colors_are_srgb_if_they_are_bytes)
{
    Mesh bytes = read_obj("v 0 0 0\nv 0 0 0 255 128 0\nv 0 0 0\n");
    Mesh fractions = read_obj("v 0 0 0 1.000000 0.501961 0.000000\n");
    Mesh linear = read_obj("v 0 0 0 0.5 0.25 2\n");
    Mesh typed = read_obj("v 0 0 0 0.2 0.8 1\n");
    expect_floats(bytes.colors.values, 1, 1, 1, 1, LINEAR_128, 0, 1, 1, 1);
    expect_floats(fractions.colors.values, 1, LINEAR_128, 0);
    expect_floats(linear.colors.values, 0.5f, 0.25f, 2);
    expect_floats(typed.colors.values, 0.2f, 0.8f, 1);
    mesh_free(&bytes);
    mesh_free(&fractions);
    mesh_free(&linear);
    mesh_free(&typed);
}

Test(obj, stripped_or_unused_attributes_are_absent)
{
    Mesh mesh = read_obj(TRIANGLE_VERTICES "vt 0 0\nf 1//1 2//2 3//3\n");
    cr_expect_eq(mesh.triangle_count, 1);
    cr_expect_null(mesh.normals.values);
    cr_expect_null(mesh.normals.indices);
    cr_expect_null(mesh.uvs[0].values);
    mesh_free(&mesh);
}

Test(obj, a_nan_normal_becomes_zero)
{
    Mesh mesh = read_obj(TRIANGLE_VERTICES "vn -nan(ind) 1.#QNAN0 NaN\nf 1//1 2//1 3//1\n");
    expect_floats(mesh.normals.values, 0, 0, 0);
    mesh_free(&mesh);
}

Test(obj, an_edge_written_as_a_face_is_a_warning, .init = cr_redirect_stderr)
{
    Mesh mesh = read_obj(TRIANGLE_VERTICES "f 1 2\nf 3 2 1\n");
    cr_expect_eq(mesh.triangle_count, 1);
    expect_indices(mesh.positions.indices, 2, 1, 0);
    char *expected =
        format_text("render: warning: %s: left out faces that have under three corners: 1\n",
                    scratch_path("a.obj"));
    cr_expect_stderr_eq_str(expected);
    release(expected);
    mesh_free(&mesh);
}

Test(obj, each_kind_of_undrawn_statement_is_one_warning, .init = cr_redirect_stderr)
{
    Mesh cloud = read_obj(TRIANGLE_VERTICES "p 1 2 3\n");
    Mesh mesh = read_obj(TRIANGLE_VERTICES "o a\ng b\nf 1 2 3\nl 1 2\nl 2 3\ncstype bezier\n"
                                           "surf 0 1 0 1 1 2 3\nend\n");
    const char *path = scratch_path("a.obj");
    char *expected = format_text(
        "render: warning: %s:7: ignored 'l': lines are not supported\n"
        "render: warning: %s:10: ignored 'surf': free-form surfaces are not supported\n",
        path, path);
    cr_expect_stderr_eq_str(expected);
    release(expected);
    mesh_free(&mesh);
    mesh_free(&cloud);
}

Test(obj, zbrush_colors_come_from_its_comments)
{
    Mesh mesh =
        read_obj(TRIANGLE_VERTICES "#MRGB ffff8000ff000080\n#MRGB 00010101ffffffff\nf 1 2 3\n");
    cr_expect_eq(mesh.colors.count, 3);
    expect_floats(mesh.colors.values, 1, LINEAR_128, 0, 0, 0, LINEAR_128, 1 / 255.0f / 12.92f);
    mesh_free(&mesh);
}

Test(obj, a_bad_index_is_refused_at_its_line)
{
    expect_bad_obj(TRIANGLE_VERTICES "f 1 2 4\nf 1 2 3\n", ":4: vertex index 4 is out of range");
    expect_bad_obj(TRIANGLE_VERTICES "f 0 1 2\n", ":4: vertex index 0 is out of range");
    expect_bad_obj(TRIANGLE_VERTICES "f -1 -2 -4\n", ":4: vertex index -4 is out of range");
    expect_bad_obj(TRIANGLE_VERTICES "f 1 2 4294967297\n", "index 4294967297 is out of range");
    expect_bad_obj(TRIANGLE_VERTICES "f 1 2 18446744073709551617\n", "is out of range");
    expect_bad_obj(TRIANGLE_VERTICES "vn 0 0 1\nf 1//1 2//2 3//1\n", ":5: normal index 2");
    expect_bad_obj(TRIANGLE_VERTICES "f 1 2 3.5\n", ":4: expected a corner");
}

Test(obj, a_bad_number_is_refused_with_its_cause)
{
    expect_bad_obj("v 0 0 0\r\nv 0 nan 0\r\n", ":2: a vertex is NaN");
    expect_bad_obj("v 0 0 0\rv 0 0 1e39\r", ":2: a vertex is NaN, infinite or too large");
    expect_bad_obj("v 0 0,5 0\n", ":1: '0,5' has a decimal comma");
    expect_bad_obj("v 0 0 zero\n", ":1: expected a number, not 'zero'");
    expect_bad_obj("v 0 0\nv 0 0 0\n", ":1: the line ends where a number should be");
}

Test(obj, a_cut_off_file_is_refused)
{
    expect_bad_obj("v 0 0 0\nv 1 0", ":2: the file is cut off");
    expect_bad_obj(TRIANGLE_VERTICES "f 1 2", ":4: the file is cut off");
    expect_bad_obj(TRIANGLE_VERTICES "f 1/1 2/1 3", ":4: the file is cut off");
    expect_bad_obj(TRIANGLE_VERTICES "f 1/1 2/1 3/", ":4: the file is cut off");
}

Test(obj, a_last_face_without_a_line_end_may_leave_out_its_normals)
{
    Mesh mesh = read_mesh(scratch_write("a.obj", TRIANGLE_VERTICES "vt 0 0\nf 1/1/ 2/1/ 3/1/"));
    cr_expect_eq(mesh.triangle_count, 1);
    mesh_free(&mesh);
}

Test(obj, one_zero_byte_may_follow_the_last_line)
{
    const char text[] = TRIANGLE_VERTICES "f 1 2 3\n\0\r\n";
    for (size_t size = strlen(text) + 1; size < sizeof text; size++) {
        Mesh mesh = read_mesh(scratch_write_bytes("a.obj", text, size));
        cr_expect_eq(mesh.triangle_count, 1);
        mesh_free(&mesh);
    }
}

Test(obj, what_is_no_mesh_is_refused)
{
    expect_bad_obj("", "no faces and no points");
    expect_bad_obj("<html>Not found</html>\n", "no faces and no points");
    expect_refusal(scratch_write_bytes("a.obj", "\xFF\xFEv\0 \0", 6), "UTF-16");
    expect_refusal(scratch_write_bytes("a.obj", "v 0 0 0\n\0\0\0", 11), ":2: the file has a zero");
    expect_refusal(scratch_write("a.3ds", TRIANGLE_VERTICES), "unknown mesh format");
    expect_refusal(scratch_path("missing.obj"), "No such file");
    expect_refusal(scratch_folder(), "Is a directory");
}

/* It unpacks to far more than its own size suggests, so the buffer has to grow. */
static const char *write_gzip(const char *name, int face_count)
{
    gzFile file = gzopen(scratch_path(name), "wb");
    gzputs(file, TRIANGLE_VERTICES);
    for (int i = 0; i < face_count; i++) {
        gzputs(file, "f 1 2 3\n");
    }
    cr_assert_eq(gzclose(file), Z_OK);
    return scratch_path(name);
}

Test(obj, a_gzip_is_read_whole)
{
    Mesh mesh = read_mesh(write_gzip("A.OBJ.GZ", 100000));
    cr_expect_eq(mesh.triangle_count, 100000);
    mesh_free(&mesh);
}

Test(obj, a_cut_off_or_damaged_gzip_is_refused)
{
    write_gzip("a.obj.gz", 1000);
    size_t size = 0;
    const char *bytes = scratch_read("a.obj.gz", &size);
    for (size_t kept = 2; kept < size; kept++) {
        expect_refusal(scratch_write_bytes("cut.obj.gz", bytes, kept), "gzip data is cut off");
    }
    char *damaged = memcpy(allocate(size, 1), bytes, size);
    damaged[size - 6] ^= 1; /* in the checksum */
    expect_refusal(scratch_write_bytes("bad.obj.gz", damaged, size),
                   "gzip data is cut off or damaged");
    damaged[2] = 0; /* in the header */
    expect_refusal(scratch_write_bytes("bad.obj.gz", damaged, size),
                   "gzip data is cut off or damaged");
    release(damaged);
}
