/* The examples, and their Makefile's rules at work on scenes of the test's own. */
#include <criterion/criterion.h>

#include "tests/command/scenes.h"
#include "tests/support/command.h"
#include "tests/support/scratch.h"

#define MAKE "make RENDER=\"$RENDER\" FLAGS=\"-q -d $DEVICE --size 4x4 -s 1\" "
#define LIGHTS "lib/свет #1 $x=2.scn"
#define MESH "my models/龍=1.obj"

/* Runs make, and gives the images that it wrote. Before it, `touched` is made newer than them. */
static const char *remade(const char *goals, const char *touched)
{
    return expect_success(run_shell("find . -type f -exec touch -d 2001-01-01 {} + &&\n"
                                    "touch '%s' && " MAKE "%s >&2 &&\n"
                                    "find out -name '*.png' -newermt 2002-01-01 | sort | xargs",
                                    touched, goals))
        .out;
}

#define expect_remade(goals, touched, images)                                     \
    do {                                                                          \
        const char *written = remade(goals, touched);                             \
        cr_assert_str_eq(written, images "\n", "%s remade %s", touched, written); \
    } while (0)

Test(examples, make_renders_exactly_the_images_that_use_a_changed_file)
{
    expect_success(run_shell("cp \"$ROOT/examples/Makefile\" ."));
    scratch_write(LIGHTS, "sun {}");
    scratch_write(MESH, TRIANGLE_OBJ);
    scratch_write("my models/paint.mtl", PAINT_MTL);
    scratch_write("a.scn", "include \"" LIGHTS "\" sphere {}");
    scratch_write("b.scn", "include \"" LIGHTS "\" mesh { file = \"" MESH "\" }");
    scratch_write("c.scn", "sun {} mesh { file = \"" MESH "\" }");

    expect_remade("", "nothing", "out/a.png out/b.png out/c.png");
    expect_remade("", "nothing", "");
    expect_remade("", "a.scn", "out/a.png");
    expect_remade("", LIGHTS, "out/a.png out/b.png");
    expect_remade("", MESH, "out/b.png out/c.png");
    expect_remade("", "my models/paint.mtl", "out/b.png out/c.png");

    scratch_write("a.scn", "sun {} sphere {}");
    scratch_write("b.scn", "sun {} box {}");
    expect_success(run_shell("rm '" LIGHTS "'"));
    expect_remade("", "nothing", "out/a.png out/b.png");
    expect_remade("", "nothing", "");
}

Test(examples, the_sweep_and_the_turntable_follow_their_library)
{
    const char *goals = "sweep turntable DEPTHS='0 1' FRAME_COUNT=2";
    expect_success(run_shell("cd \"$ROOT/examples\" && cp -r Makefile *.scn lib \"$OLDPWD\""));
#define ALL "out/sweep/0.png out/sweep/1.png out/turntable/001.png out/turntable/002.png"
    expect_remade(goals, "nothing", ALL);
    expect_remade(goals, "nothing", "");
    expect_remade(goals, "lib/studio.scn", ALL);
    cr_assert_not(scratch_files_equal("out/sweep/0.png", "out/sweep/1.png"));
}

Test(examples, each_renders_without_a_warning)
{
    Run run = run_shell("for scene in \"$ROOT\"/examples/*.scn; do\n"
                        "    render \"$scene\" -q --size 8x8 -s 1 || exit\n"
                        "done");
    cr_assert_str_empty(expect_success(run).err, "%s", run.err);
}
