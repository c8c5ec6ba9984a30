/* Point lists, as scanners, CloudCompare and spreadsheets write them. */
#include "tests/import/meshes.h"

enum { HAS_COLORS = 1, HAS_NORMALS = 2 };

/* Every list here holds the same two points. */
static void expect_cloud_in(const char *name, const char *text, int attributes)
{
    Mesh mesh = read_mesh(scratch_write(name, text));
    cr_expect_eq(mesh.triangle_count, 0);
    cr_assert_eq(mesh.positions.count, 2, "%s", text);
    expect_floats(mesh.positions.values, 1, 2, 3, -4.5f, 5, 6);
    cr_assert_eq(mesh.colors.count, attributes & HAS_COLORS ? 2 : 0, "%s", text);
    cr_assert_eq(mesh.normals.count, attributes & HAS_NORMALS ? 2 : 0, "%s", text);
    if (attributes & HAS_COLORS) {
        expect_floats(mesh.colors.values, 1, LINEAR_128, 0, 0, 0, 1);
    }
    if (attributes & HAS_NORMALS) {
        expect_floats(mesh.normals.values, 0.6f, 0.8f, 0, 0, 0, -1);
    }
    mesh_free(&mesh);
}

static void expect_cloud(const char *text, int attributes)
{
    expect_cloud_in("a.xyz", text, attributes);
}

static void expect_refused(const char *text, const char *part_of_message)
{
    expect_refusal(scratch_write("a.xyz", text), part_of_message);
}

Test(xyz, separators)
{
    expect_cloud("  1  2 3\n-4.5 5 6", 0);
    expect_cloud("1\t2\t3\t\r\n-4.5\t5\t6\t\r\n", 0);
    expect_cloud("1, 2 ,3,\r,,,\r-4.5, 5, 6,\r", 0);
    expect_cloud("\xEF\xBB\xBF\"1\";\"2\";\"3\"\n-45e-1;5;+6\n", 0);
}

Test(xyz, decimal_commas_where_commas_do_not_separate)
{
    expect_cloud("1;2;3\n-4,5;5;6\n", 0);
    expect_cloud("1,0 2,0 3,0\n-4,5 5,0 6,0\n", 0);
}

Test(xyz, titles_counts_and_comments)
{
    expect_cloud("Scan 7 of hall 2\n\n2\n1 2 3 # first\n// more\n-4.5 5 6\n", 0);
    expect_cloud("1\n1 2 3\n1\n-4.5 5 6\n", 0);
}

Test(xyz, a_header_names_the_columns)
{
    expect_cloud(
        "//X,Y,Z,Scalar "
        "field,R,G,B,Nx,Ny,Nz\n2\n1,2,3,7,255,128,0,.6,.8,0\n-4.5,5,6,nan,0,0,255,0,0,-1\n",
        HAS_COLORS | HAS_NORMALS);
    expect_cloud("# id Z [m] Y [m] X [m]\nP1 3 2 1\nP2 6 5 -4.5\n", 0);
    expect_cloud("x;y;z;note\n1;2;3\n-4.5;5;6;\"a;b\"\n", 0);
}

Test(xyz, values_tell_colors_from_normals)
{
    expect_cloud("1 2 3 255 128 0\n-4.5 5 6 0 0 255\n", HAS_COLORS);
    expect_cloud("1 2 3 1 0.501961 0\n-4.5 5 6 0 0 1\n", HAS_COLORS);
    expect_cloud("1 2 3 .6 .8 0\n-4.5 5 6 0 0 -1\n", HAS_NORMALS);
    expect_cloud("1 2 3 .6 .8 0 255 128 0\n-4.5 5 6 0 0 -1 0 0 255\n", HAS_COLORS | HAS_NORMALS);
    expect_cloud("1 2 3 255 128 0 .6 .8 0\n-4.5 5 6 0 0 255 0 0 -1\n", HAS_COLORS | HAS_NORMALS);
}

Test(xyz, intensity_and_alpha_are_skipped)
{
    expect_cloud("1 2 3 0.3\n-4.5 5 6 0.4\n", 0);
    expect_cloud("1 2 3 -900 255 128 0\n-4.5 5 6 12 0 0 255\n", HAS_COLORS);
    expect_cloud("1 2 3 255 128 0 255\n-4.5 5 6 0 0 255 255\n", HAS_COLORS);
    expect_cloud_in("a.pts", "2\n1 2 3 9 255 128 0\n-4.5 5 6 12 0 0 255\n", HAS_COLORS);
}

Test(xyz, ambiguity_is_named)
{
    expect_refused("1 2 3 9 255 128 0\n4 5 6 12 0 0 255\n", "colour could start in column 4 or 5");
    expect_refused("1 2 3 1 0 0\n4 5 6 0 1 0\n", "could be colours or normals");
    expect_refused("1 0 0 0\n2 0 0 1\n3 0 1 0\n4 0 1 1\n5 1 0 0\n6 1 0 1\n7 1 1 0\n8 1 1 1\n",
                   "x or the point's number");
    expect_refused("1.5;2;3\n1,234;5;6\n", ":2: '1,234' in column 1 is ambiguous");
    expect_refused("x,y,z\n1,5,2,5,3,5\n", ":2: the line has 6 values, but the header has 3");
}

Test(xyz, damage_is_refused_at_its_line)
{
    expect_refused("1 2 3\n4 5", ":2: the line has 2 values");
    expect_refused("999999999999\n1 2 3\n", "holds 1 of the 999999999999 points");
    expect_refused("nan nan nan\n1 2 3\n", ":1: column 1 must be a finite number");
    expect_refused("1 2 x\n1 2 3\n", ":1: column 3 must be a finite number, not 'x'");
    expect_refused("1 2 3\n1 2 1e39\n", ":2: column 3 must be a finite number");
    expect_refused("n/a,2,3\n1,2,3\n", ":1: column 1 must be a finite number");
    expect_refused("1,2,3\n#DIV/0!,2,3\n", ":2: column 1 must be a finite number");
    expect_refused("1,2,3\n1,,3\n", ":2: column 2 is empty");
    expect_refused("2\nhydrogen\nH 0 0 0\nH 0 0 1\n", "if it is a label");
    expect_refused("x y z\n", "found no points");
}
