/* What a downloaded model holds stays text, and a render leaves only the files asked for. */
#include <criterion/criterion.h>

#include "src/base/memory.h"
#include "tests/support/command.h"
#include "tests/support/scratch.h"

/* An escape, the same in one byte, a bell and a format. */
#define ODD "x\x1b[2J\x9b\a%n"
#define SHOWN "x?[2J??%n"
#define TRIANGLE "v 0 0 0\nv 1 0 0\nv 0 1 0\n"
#define GLTF "{\"asset\": {\"version\": \"2.0\"}, "

static void expect_shown_as_text(const char *text, const char *file)
{
    cr_expect(contains(text, SHOWN), "%s: %s", file, text);
    cr_expect_null(strpbrk(text, "\x1b\x9b\a"), "%s: %s", file, text);
}

Test(users_text, is_printable_in_every_readers_messages)
{
    static const char *const FILES[][2] = {
        {"number.obj", "v 0 0 " ODD "\n"},
        {"library.obj", "mtllib " ODD "\n" TRIANGLE "f 1 2 3\n"},
        {"material.obj", "mtllib maps.mtl\n" TRIANGLE "usemtl " ODD "\nf 1 2 3\n"},
        {"map.obj", "mtllib maps.mtl\n" TRIANGLE "usemtl paint\nf 1 2 3\n"},
        {"a.ply", "ply\nformat " ODD " 1.0\n"},
        {"a.stl", "solid\nfacet\nouter loop\nvertex " ODD "\n"},
        {"a.xyz", "1 2 3\n1 2 3\n1 2 " ODD "\n"},
        {"a.gltf", GLTF "\"extensionsRequired\": [\"x\\u001b[2J\\u009b\\u0007%n\"]}"},
    };
    scratch_write("maps.mtl", "newmtl paint\nmap_Kd " ODD "\n");
    scratch_write("a.scn", "param name = \"\"\nmesh { file = name }");
    for (size_t i = 0; i < COUNT_OF(FILES); i++) {
        scratch_write(FILES[i][0], FILES[i][1]);
        expect_shown_as_text(run_render("--check a.scn -D name=%s", FILES[i][0]).err, FILES[i][0]);
    }
}

Test(users_text, is_printable_in_what_check_lists)
{
    scratch_write("a.obj", TRIANGLE "usemtl " ODD "\nf 1 2 3\n");
    scratch_write("a.scn", "mesh { file = \"a.obj\" }");
    expect_shown_as_text(expect_success(run_render("--check a.scn")).out, "a.obj");
}

Test(users_text, that_could_drive_a_terminal_is_not_put_in_a_depfile)
{
    scratch_write(ODD, "newmtl paint\n");
    scratch_write("a.obj", "mtllib " ODD "\n" TRIANGLE "f 1 2 3\n");
    scratch_write("a.scn", "mesh { file = \"a.obj\" }");
    Run run = expect_failure(run_render("a.scn -s 1 --depfile -"), STATUS_BAD_SCENE, "cannot name");
    expect_shown_as_text(run.err, "a.obj");
    cr_expect_str_empty(run.out);
}

Test(users_text, makes_no_file_and_a_render_leaves_only_those_asked_for)
{
    scratch_write("in/a.obj", TRIANGLE "usemtl ../made\nf 1 2 3\n");
    scratch_write("in/a.scn", "param label = \"\"\n"
                              "film { size = 8; aovs = [\"cryptomatte\"] }\n"
                              "mesh { file = \"a.obj\"; name = label }");
    /* The cache is where the CUDA driver keeps what it compiles for a newer card. */
    expect_success(run_shell("mkdir home out; cd out; export HOME=../home TMPDIR=../home\n"
                             "export CUDA_CACHE_DISABLE=1\n"
                             "render ../in/a.scn -D 'label=$(touch made)' -f 1-2 -o '#.exr' "
                             "--checkpoint 0.001 --preview p.png --depfile d --stats s"));
    cr_expect_str_eq(scratch_list("."), "home in out");
    cr_expect_str_eq(scratch_list("home"), "");
    cr_expect_str_eq(scratch_list("in"), "a.obj a.scn");
    cr_expect_str_eq(scratch_list("out"), "1.exr 2.exr d p.png s");
}
