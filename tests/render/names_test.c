/* Names in files, in whatever encoding: they can be used, and cannot drive the terminal. */
#include <criterion/criterion.h>

#include "tests/support/command.h"
#include "tests/support/picture.h"
#include "tests/support/scratch.h"

/* An escape, a bell, a raw C1 control, the same in UTF-8, a delete and a right-to-left override. */
#define CONTROLS "\033[2J\a\x9B-\xC2\x9B\x7F\xE2\x80\xAE"
#define VERTICES "v -9 -9 0\nv 9 -9 0\nv 0 9 0\n"

static void expect_no_controls(const char *text)
{
    cr_expect(strchr(text, '?'), "%s", text);
    cr_expect_null(strpbrk(text, "\033\a\x9B\x7F\x80"), "%s", text);
}

Test(names, controls_in_a_scene_are_not_shown)
{
    scratch_write("a" CONTROLS ".scn", "print([\"" CONTROLS "\"]) # " CONTROLS "\n"
                                       "include \"" CONTROLS "\" # " CONTROLS);
    expect_no_controls(expect_failure(run_render("--check a*.scn"), 1, "cannot find").err);
    scratch_write("b.scn", "sphere { } " CONTROLS);
    expect_no_controls(expect_failure(run_render("--check b.scn"), 1, "no meaning").err);
}

Test(names, controls_in_a_mesh_file_are_not_shown)
{
    scratch_write(CONTROLS ".obj",
                  "mtllib " CONTROLS ".mtl\nusemtl " CONTROLS "\n" VERTICES "f 1 2 3\n");
    scratch_write("a.scn", "mesh { file = \"" CONTROLS ".obj\" }");
    Run run = expect_success(run_render("--check a.scn"));
    expect_no_controls(run.out);
    expect_no_controls(run.err);
    scratch_write(CONTROLS ".obj", VERTICES "f 1 2 " CONTROLS "\n");
    expect_no_controls(expect_failure(run_render("--check a.scn"), 1, ".obj").err);
}

Test(names, a_material_named_in_latin_1_is_shown_and_replaced_in_utf8)
{
    scratch_write("a.obj", "usemtl gr\xFCn\n" VERTICES "f 1 2 3\n");
    scratch_write("a.scn", "mesh { file = \"a.obj\" }");
    Run run = expect_success(run_render("--check a.scn"));
    cr_expect(contains(run.out, "material \"grün\""), "%s", run.out);
    Picture picture =
        render_picture("film { size = 2; samples = 1 }; camera { }; environment { }\n"
                       "mesh { file = \"a.obj\"; materials = [[\"grün\", diffuse { color = 0 }]] }",
                       "");
    cr_expect_eq(picture_mean(&picture, RED), 0);
}
