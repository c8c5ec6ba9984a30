/* STL as text and binary. */
#include <zlib.h>

#include "tests/import/meshes.h"

#define FACET(last)                                                                    \
    "facet normal 0 0 -1\n outer loop\n  vertex 0 0 0\n  vertex 1 0 0\n  vertex " last \
    "\n endloop\nendfacet\n"

enum { TWO_FACETS = 84 + 2 * 50 };

/* Two triangles, under a header that looks like text. */
static const char *write_binary(uint32_t count, float last, size_t size)
{
    char bytes[TWO_FACETS + 7] = "solid exported by a CAD program";
    const float facet[] = {NAN, 0, 0, 0, 0, 0, 1, 0, 0, 0, 1, last};
    memcpy(bytes + 80, &count, sizeof count);
    memcpy(bytes + 84, facet, sizeof facet);
    memcpy(bytes + 134, facet, sizeof facet);
    return scratch_write_bytes("a.STL", bytes, size);
}

static void expect_two_triangles(const char *path)
{
    Mesh mesh = read_mesh(path);
    cr_assert_eq(mesh.triangle_count, 2);
    expect_floats(mesh.positions.values + 9, 0, 0, 0, 1, 0, 0, 0, 1, 2);
    expect_indices(mesh.positions.indices, 0, 1, 2, 3, 4, 5);
    cr_expect_null(mesh.normals.values);
    mesh_free(&mesh);
}

Test(stl, binary_may_begin_with_solid_trail_bytes_or_lack_its_count)
{
    expect_two_triangles(write_binary(2, 2, TWO_FACETS));
    expect_two_triangles(write_binary(2, 2, TWO_FACETS + 7));
    expect_two_triangles(write_binary(0, 2, TWO_FACETS));
}

Test(stl, gzipped)
{
    size_t size = 0;
    write_binary(2, 2, TWO_FACETS);
    const char *bytes = scratch_read("a.STL", &size);
    gzFile file = gzopen(scratch_path("a.stl.gz"), "wb");
    gzwrite(file, bytes, (unsigned)size);
    gzclose(file);
    expect_two_triangles(scratch_path("a.stl.gz"));
}

Test(stl, text_may_have_several_solids_and_trailing_bytes)
{
    const char text[] =
        "solid a b\n" FACET("0 1 0") "endsolid a b\nsolid\n" FACET("0 1 2") "endsolid\n\x1a\0\0";
    expect_two_triangles(scratch_write_bytes("a.stl", text, sizeof text));
}

Test(stl, text_in_capitals_with_a_facet_on_one_line)
{
    expect_two_triangles(scratch_write(
        "a.stl",
        "SOLID\r\n" FACET("0 1 0") "FACET NORMAL -1.#IND nan 0 OUTER LOOP VERTEX 0 0 0 VERTEX "
                                   "1E+000 0 0 VERTEX 0 1 2 ENDLOOP ENDFACET\r\nEND SOLID"));
}

Test(stl, bad_binary_is_refused_at_its_offset)
{
    expect_refusal(write_binary(2, 2, TWO_FACETS - 1), "byte 183: the file is cut off");
    expect_refusal(write_binary(UINT32_MAX, 2, TWO_FACETS), "2 of the 4294967295 triangles");
    expect_refusal(write_binary(2, 2, 60), "cut off in its header");
    expect_refusal(write_binary(2, NAN, TWO_FACETS), "byte 120: a vertex is NaN");
}

Test(stl, bad_text_is_refused_at_its_line)
{
    expect_refusal(scratch_write("a.stl", "solid\n" FACET("0 1 0")), ":9: the file is cut off");
    expect_refusal(scratch_write("a.stl", "solid\n" FACET("0 nan 0")), ":6: a vertex is NaN");
    expect_refusal(scratch_write("a.stl", "solid\n" FACET("0 1,5 0")), "decimal comma");
    expect_refusal(scratch_write("a.stl", "solid\nfacet\nvertex 0 0 0\nendfacet\n"),
                   ":4: a facet has 1");
    expect_refusal(scratch_write("a.stl", "<html>\n"), ":1: expected an STL keyword");
    expect_refusal(scratch_write("a.stl", "solid\nendsolid\n"), "no faces");
}
