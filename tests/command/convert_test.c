/* --convert: what it writes, and that this renders to the same pixels. */
#include <criterion/criterion.h>
#include <stdio.h>

#include "src/base/memory.h"
#include "src/convert/decompose.h"
#include "src/description/node_table.h"
#include "tests/support/command.h"
#include "tests/support/picture.h"
#include "tests/support/scratch.h"

#define SMALL " --size 24x16 -s 2"

static const char *converted(const char *scene)
{
    scratch_write("in.scn", scene);
    expect_success(run_render("in.scn --convert -o out/new.scn"));
    return scratch_read("out/new.scn", NULL);
}

static void expect_same_pixels(const char *source, const char *copy, const char *options)
{
    expect_success(run_render("%s -o a.exr %s" SMALL, source, options));
    expect_success(run_render("%s -o b.exr %s" SMALL, copy, options));
    Picture a = read_picture("a.exr");
    Picture b = read_picture("b.exr");
    cr_assert(pictures_equal(&a, &b), "%s", source);
    cr_assert_gt(picture_mean(&a, GREEN), 0, "%s", source);
}

#define EXACT "film { precision = \"float\" }\nenvironment {}\n"

static const char *round_trip(const char *scene)
{
    const char *text = converted(scene);
    expect_same_pixels("in.scn", "out/new.scn", "");
    return text;
}

#define expect_text(text, part) cr_assert(contains(text, part), "%s", text)

Test(convert, keeps_names_shares_nodes_and_leaves_out_defaults)
{
    cr_assert_str_eq(
        converted("let red = diffuse { color = [1, 0, 0]; opacity = 1 }\n"
                  "let unused = metal {}\n"
                  "for (m in [plastic { color = [0.3, 0.3, 0.3] }]) {\n"
                  "    sphere { radius = 1; center = [0.1 + 0.2, 0, 1e-7]; material = m }\n"
                  "    box { material = m; emission = 0 }\n"
                  "}\n"
                  "quad { material = red } path { bounces = 16 } film { samples = 8 }\n"),
        "# Converted from in.scn\n\n"
        "film { samples = 8 }\n\n"
        "let plastic_1 = plastic { color = 0.3 }\n"
        "let red = diffuse { color = [1, 0, 0] }\n\n"
        "sphere { center = [0.30000000000000004, 0, 1e-07]; material = plastic_1 }\n"
        "box { material = plastic_1; emission = 0 }\n"
        "quad { material = red }\n");
}

Test(convert, gives_the_same_pixels_for_the_examples)
{
    const char *const examples[] = {"demo", "fog", "materials", "orbit", "swatches", "water"};
    for (size_t i = 0; i < COUNT_OF(examples); i++) {
        Phrase source = phrase("$ROOT/examples/%s.scn", examples[i]);
        expect_success(run_render("%s --convert -f 7 -o new.scn", source.text));
        expect_same_pixels(source.text, "new.scn", "-f 7");
    }
}

Test(convert, writes_every_operation_on_textures)
{
    const char *const *names = field_of(NODE_MATH, PROP_OPERATION)->choices;
    char scene[16384] = EXACT "let p = coordinate {} + 0.1\nlet n = noise {}\n";
    for (Operation i = 0; i < OPERATION_COUNT; i++) {
        const char *operands[] = {"", "a = p - n", "a = p - n; b = n * 2",
                                  "a = n; b = 0.2; c = [0.5, 0.7, 0.9]"};
        size_t used = strlen(scene);
        snprintf(scene + used, sizeof scene - used,
                 "quad { scale = 0.2; translate = [%d, %d, 0] * 0.5 - [1.5, 1, 0]\n"
                 "  emission = abs(math { operation = \"%s\"; %s }) }\n",
                 (int)i % 7, (int)i / 7, names[i], operands[operand_count(i)]);
    }
    const char *text = round_trip(scene);
    expect_text(text, "abs((p - n) * (n * 2))");
    expect_text(text, "abs(p - n - n * 2)");
    expect_text(text, "abs((p - n).y)");
    expect_text(text, "lerp(n, 0.2, [0.5, 0.7, 0.9])");
}

Test(convert, drops_no_default_that_matters)
{
    round_trip(EXACT "camera { position = [0, 0, 9]; up = [0, 1, 0]; fov = 40 }\n"
                     "group { emission = 3; two_sided = true\n"
                     "  sphere { emission = 0; center = [-2, 0, 0] }\n"
                     "  quad { two_sided = false; rotate = [0, 180, 0] } }\n"
                     "sphere { center = [2, 0, 0]; material = principled {\n"
                     "  clearcoat = 0; sheen = 0; transmission = 0; anisotropy = 0 } }\n");
}

Test(convert, takes_a_matrix_apart_only_if_that_is_exact)
{
    const char *text = round_trip(
        EXACT "box { matrix = [0, 0, 0.5, 1,  0, 0.25, 0, 0,  -0.1, 0, 0, 0,  0, 0, 0, 1] }\n"
              "box { matrix = [-1, 0, 0, 0,  -0, 1, 0, 0,  -0, 0, 1, -9,  0, 0, 0, 1] }\n"
              "quad { matrix = [1, 0.5, -0, 0,  0, 1, 0, 0,  0, 0, 1, 0,  0, 0, 0, 1] }\n");
    expect_text(text,
                "box { scale = [0.1, 0.25, 0.5]; rotate = [0, 90, 0]; translate = [1, 0, 0] }");
    expect_text(text, "box { scale = [-1, 1, 1]; translate = [0, 0, -9] }");
    expect_text(text, "matrix = [1, 0.5, 0, 0,  0, 1, 0, 0,  0, 0, 1, 0,  0, 0, 0, 1]");

    TransformParts parts;
    cr_assert_not(decompose_exactly(
        (double[16]){0.866025, -0.5, 0, 0, 0.5, 0.866025, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}, &parts));
}

#define GRID                                                                                     \
    "let points = flatten([[[x, y, sin(x * y)] / 3 - 1 for x in range(7)] for y in range(7)])\n" \
    "let faces = flatten([[[0, 1, 8, 7] + x + 7 * y for x in range(6)] for y in range(6)])\n"

Test(convert, puts_large_meshes_and_clouds_beside_the_scene)
{
    const char *text = round_trip(
        EXACT GRID
        "let hill = mesh { positions = points; faces = faces; colors = [0.3, 0.5, 0.7]\n"
        "  uvs = [[p.x, p.y] for p in points]; normals = [p + [0, 0, 3] for p in points] }\n"
        "hill\n"
        "for (x in [-2, 2]) { mesh { positions = points; faces = faces; translate = [x, 0, 0] } }\n"
        "points { positions = points; colors = [abs(p) / 2 for p in points]; radius = 0.1 }\n"
        "mesh { positions = [[0, 0, 1], [0.1, 0, 1], [0, 1 / 3, 1]]; faces = [[0, 1, 2]] }\n");
    cr_assert_str_eq(scratch_list("out"), "new-hill.ply new-mesh.ply new-points.ply new.scn");
    expect_text(text, "let hill = mesh { file = \"new-hill.ply\" }");
    expect_text(text, "positions = [[0, 0, 1], [0.1, 0, 1], [0, 0.33333334, 1]]");
}

Test(convert, keeps_colours_that_a_file_would_not)
{
    round_trip(EXACT GRID
               "mesh { positions = points; faces = faces; colors = [10, 99, 200] / 255 }");
    cr_assert_str_eq(scratch_list("out"), "new.scn");
}

Test(convert, puts_pixels_in_a_file_unless_their_alpha_would_change_them)
{
    const char *const pixels[] = {"x / 7", "[x / 7, y % 2]", "[x, y, 1] / 7", "[x / 7, y, 1, 1]",
                                  "[x / 7, y, 1, 0.3]"};
    for (size_t i = 0; i < COUNT_OF(pixels); i++) {
        const char *text = round_trip(
            phrase(
                EXACT
                "quad { emission = image { pixels = [[%s for x in range(7)] for y in range(5)] } }",
                pixels[i])
                .text);
        expect_text(text, i < 4 ? "file = \"new-image.exr\"" : "pixels = [");
    }
}

Test(convert, names_files_from_the_new_folder)
{
    scratch_write("models/a b.obj", "usemtl x\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    scratch_write("models/part.scn",
                  "mesh { file = \"a b.obj\"; materials = [[\"x\", metal {}]] }");
    expect_text(round_trip(EXACT "include \"models/part.scn\""),
                "mesh { file = \"../models/a b.obj\"; materials = [[\"x\", metal {}]] }");
    expect_success(run_render("'models/a b.obj' --convert -o studio.scn" SMALL));
    expect_same_pixels("'models/a b.obj'", "studio.scn", "");
}

Test(convert, keeps_the_camera_where_it_is_placed_and_drops_overridden_ones)
{
    scratch_write("other.scn", "group { film { seed = 3 } camera { fov = 9 } sphere {} }");
    const char *text = round_trip(EXACT "include \"other.scn\"\n"
                                        "group { translate = [1, 0, 0]; camera { fov = 50 } }");
    expect_text(text, "group { sphere {} }\ngroup { translate = [1, 0, 0]; camera { fov = 50 } }");
}

Test(convert, puts_the_options_into_the_film)
{
    scratch_write("in.scn", "param r = 1\nsphere { radius = r }");
    expect_success(run_render("in.scn --convert -o new.scn -D r=2 -s 3 --size 4x5 --seed 6"));
    expect_text(scratch_read("new.scn", NULL),
                "film { size = [4, 5]; samples = 3; seed = 6 }\n\nsphere { radius = 2 }");
}

Test(convert, never_writes_over_what_the_scene_reads)
{
    const char *triangle = "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\n"
                           "property float y\nproperty float z\nelement face 1\n"
                           "property list uchar int vertex_indices\nend_header\n"
                           "0 0 1\n1 0 1\n0 1 1\n3 0 1 2\n";
    scratch_write("new-mesh.ply", triangle);
    scratch_write("part.scn", "mesh { file = \"new-mesh.ply\" }");
    scratch_write("in.scn",
                  EXACT GRID "include \"part.scn\" mesh { positions = points; faces = faces }");
    expect_failure(run_render("in.scn --convert -o in.scn"), 2, "will not write over 'in.scn'");
    expect_failure(run_render("in.scn --convert -o part.scn"), 2, "will not write over");
    cr_assert_str_eq(scratch_list("."), "in.scn new-mesh.ply part.scn");
    expect_success(run_render("in.scn --convert -o new.scn"));
    cr_assert_str_eq(scratch_read("new-mesh.ply", NULL), triangle);
    expect_same_pixels("in.scn", "new.scn", "");
}

Test(convert, keeps_users_text_from_becoming_syntax)
{
    scratch_write("in\n.scn", "param label = \"\"\nsphere { name = label }");
    Run run = expect_success(run_render("in?.scn --convert -o new.scn -D 'label=a\" } box {\n'"));
    cr_assert(contains(run.err, "gets an apostrophe"));
    cr_assert_str_eq(scratch_read("new.scn", NULL),
                     "# Converted from in?.scn\n\nsphere { name = \"a' } box { \" }\n");

    scratch_write("a\"b.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    expect_failure(run_render("a?b.obj --convert -o other.scn"), 1, "a .scn cannot name");
    cr_assert_not(scratch_exists("other.scn"));
}

Test(convert, makes_names_that_the_language_takes)
{
    scratch_write("in.pbrt",
                  "WorldBegin\nLightSource \"infinite\"\n"
                  "MakeNamedMaterial \"for\" \"string type\" \"diffuse\"\n"
                  "MakeNamedMaterial \"01 - Wall.2\" \"string type\" \"diffuse\"\n"
                  "MakeNamedMaterial \"01 Wall 2\" \"string type\" \"diffuse\"\n"
                  "MakeNamedMaterial \"\xe6\x9c\xa8\" \"string type\" \"diffuse\"\n"
                  "Translate 0 0 5\n"
                  "NamedMaterial \"for\" Shape \"sphere\"\n"
                  "NamedMaterial \"01 - Wall.2\" Shape \"sphere\" \"float radius\" 0.9\n"
                  "NamedMaterial \"01 Wall 2\" Shape \"sphere\" \"float radius\" 0.8\n"
                  "NamedMaterial \"\xe6\x9c\xa8\" Shape \"sphere\" \"float radius\" 0.7\n");
    expect_success(run_render("in.pbrt --convert -o new.scn"));
    const char *text = scratch_read("new.scn", NULL);
    expect_text(text, "let for_diffuse = ");
    expect_text(text, "let diffuse_01_Wall_2 = ");
    expect_text(text, "let diffuse_01_Wall_2_2 = ");
    expect_text(text, "# \xe6\x9c\xa8\nlet diffuse = ");
    expect_same_pixels("in.pbrt", "new.scn", "");
}

Test(convert, writes_deep_and_much_shared_graphs_in_little_text)
{
    const char *text = converted("fn deep(n) = n == 0 ? sphere {} : group { deep(n - 1) }\n"
                                 "fn wide(n, t) = n == 0 ? t : wide(n - 1, t + t)\n"
                                 "deep(60) quad { emission = wide(40, noise {}) }");
    cr_assert_lt(strlen(text), 4000);
    expect_success(run_render("out/new.scn --check"));
}

Test(convert, warns_that_it_takes_one_frame_and_writes_nothing_if_strict)
{
    scratch_write("in.scn", "sphere { radius = frame } sun {}");
    expect_failure(run_render("in.scn --convert --strict -o new.scn -f 3"), 1, "only its frame 3");
    cr_assert_not(scratch_exists("new.scn"));
}

Test(convert, refuses_what_it_cannot_honour)
{
    scratch_write("in.scn", "sphere {}");
    expect_failure(run_render("in.scn --convert"), 2, "needs one -o");
    expect_failure(run_render("in.scn --convert -o a.exr"), 2, "must end in .scn");
    expect_failure(run_render("in.scn --convert -o a.scn -f 1-2"), 2, "one frame");
    expect_failure(run_render("in.scn --convert -o a.scn --resume"), 2, "not take --resume");
    expect_failure(run_render("in.scn -o a.scn"), 2, "add --convert");
}
