/* The examples, and their Makefile's rules at work on scenes of the test's own. */
#include <criterion/criterion.h>

#include "tests/command/scenes.h"
#include "tests/render/readings.h"
#include "tests/support/command.h"
#include "tests/support/picture.h"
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

Test(examples, the_gallery_follows_its_library)
{
    const char *goals = "gallery-renders GALLERY='fog water'";
    expect_success(run_shell("cd \"$ROOT/examples\" && cp -r Makefile *.scn lib \"$OLDPWD\""));
    expect_remade(goals, "nothing", "out/gallery/fog.png out/gallery/water.png");
    expect_remade(goals, "lib/lathe.scn", "out/gallery/water.png");
    cr_assert(scratch_exists("out/gallery/flight.exr"));
}

/* Only a front emits, so a face that is missing or turned inward would be dark. */
#define GLOWING(shape, view)                                                         \
    "include \"lib/sweep.scn\" film { size = 16; samples = 1 } path { bounces = 0 }" \
    "camera { position = " view " } group { emission = 1; " shape " }"
#define SLAB "extrude([[-1, -1], [1, -1], [1, 1], [-1, 1]], 2)"

Test(examples, an_extruded_square_is_a_box_from_every_side)
{
    const char *scenes[][2] = {
        {GLOWING(SLAB, "[3, 4, 5]"), GLOWING("box {}", "[3, 4, 5]")},
        {GLOWING(SLAB, "-[3, 4, 5]"), GLOWING("box {}", "-[3, 4, 5]")},
    };
    for (int i = 0; i < 2; i++) {
        Picture slab = render_picture(scenes[i][0], "");
        Picture box = render_picture(scenes[i][1], "");
        cr_assert_gt(picture_mean(&box, RED), 0.1);
        cr_assert(pictures_equal(&slab, &box));
    }
}

/* Matplotlib's viridis starts at #440154, is #21918c in the middle, and ends at #fde725. */
Test(examples, a_color_map_gives_the_same_for_a_number_and_a_texture)
{
#define SHOW(color) "at(0, 0); quad { emission = " color " }"
    const Reading readings[] = {
        {SHOW("viridis(-5)"), {0.0578, 0.0003, 0.0887}},
        {SHOW("viridis(3, low = 2, high = 4)"), {0.0152, 0.2789, 0.2623}},
        {SHOW("viridis(coordinate { })"), {0.0152, 0.2789, 0.2623}},
        {SHOW("viridis(3, low = 2, high = 2)"), {0.9823, 0.7991, 0.0185}},
        {SHOW("color_map([1, 5, 0], 0.5, high = 4)"), GREY(2)},
        {SHOW("color_map([1, 5, 0], coordinate { }, high = 4)"), GREY(2)},
    };
    expect_readings("include \"lib/color_maps.scn\"", readings, 4);
}

Test(examples, each_renders_without_a_warning)
{
    Run run = run_shell("for scene in \"$ROOT\"/examples/*.scn; do\n"
                        "    render \"$scene\" -q --size 8x8 -s 1 || exit\n"
                        "done");
    cr_assert_str_empty(expect_success(run).err, "%s", run.err);
}
