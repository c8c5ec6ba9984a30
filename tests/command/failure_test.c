/* A failure gives one clear message and the right exit code, and harms no file. */
#include <criterion/criterion.h>
#include <signal.h>

#include "src/base/memory.h"
#include "tests/command/scenes.h"
#include "tests/support/command.h"
#include "tests/support/scratch.h"

/* More than any test would wait for. */
#define ENDLESS "-s 1000000 --size 512x512"

static void write_old_image(void)
{
    scratch_write("out/a.exr", "old");
}

static void expect_old_image_alone(void)
{
    cr_assert_str_eq(scratch_list("out"), "a.exr");
    cr_assert_str_eq(scratch_read("out/a.exr", NULL), "old");
}

static void expect_bad_scene(const char *scene, const char *words)
{
    scratch_write("a.scn", scene);
    Run run = run_render("a.scn -o out/a.exr --stats out/a.json --depfile out/a.d");
    expect_failure(run, STATUS_BAD_SCENE, words);
    expect_old_image_alone();
}

TestSuite(failure, .init = write_old_image);

Test(failure, a_missing_scene)
{
    expect_failure(run_render("none.scn -o out/a.exr"), STATUS_BAD_SCENE, "none.scn");
    expect_old_image_alone();
}

Test(failure, a_syntax_error)
{
    expect_bad_scene("sun {}\nsphere { radius = }\n", "a.scn:2:");
}

Test(failure, a_missing_mesh)
{
    expect_bad_scene("mesh { file = \"none.ply\" }", "none.ply");
}

Test(failure, a_mesh_that_is_cut_off)
{
    scratch_write("cut.ply", "ply\nformat binary_little_endian 1.0\nelement vertex 3\n"
                             "property float x\nproperty float y\nproperty float z\n"
                             "element face 1\nproperty list uchar int vertex_indices\n"
                             "end_header\nAAAABBBBCCCCDD");
    expect_bad_scene("mesh { file = \"cut.ply\" }", "cut.ply");
}

Test(failure, no_such_device)
{
    scratch_write("a.scn", SKY_SCENE);
    expect_failure(run_render("a.scn -o out/a.exr -d cuda:99"), STATUS_MACHINE, "cuda");
    expect_old_image_alone();
}

Test(failure, an_unwritable_file_is_found_before_rendering)
{
    const char *const options[] = {"-o", "--preview", "--stats", "--depfile"};
    scratch_write("a.scn", BALL_SCENE);
    for (size_t i = 0; i < COUNT_OF(options); i++) {
        Run run = run_render("a.scn -o out/a.exr %s a.scn/b.png", options[i]);
        expect_failure(run, STATUS_MACHINE, "cannot write 'a.scn/b.png': Not a directory");
        cr_assert_not(contains(run.err, "rendering on"));
        expect_old_image_alone();
    }
}

Test(failure, running_out_of_room_in_the_middle_of_an_image)
{
    scratch_write("a.scn", BALL_SCENE);
    expect_failure(run_shell("ulimit -f 4; render a.scn -o out/a.exr"), STATUS_MACHINE,
                   "cannot write 'out/a.exr': File too large");
    expect_old_image_alone();
}

Test(failure, frames_before_a_bad_one_are_kept_and_reported)
{
    scratch_write("a.scn", SKY_SCENE "sphere { radius = 2.5 - frame }");
    Run run = run_render("a.scn -f 1-4 -o 'f/#.exr' --depfile f/d --stats f/s");
    expect_failure(run, STATUS_BAD_SCENE, "radius");
    cr_assert_str_eq(scratch_list("f"), "1.exr 2.exr d s");
    cr_assert_eq(count_occurrences(scratch_read("f/s", NULL), "\n"), 2);
}

Test(failure, a_frame_that_cannot_be_written_ends_the_animation)
{
    scratch_write("a.scn", SKY_SCENE);
    scratch_write("f/2.exr/in-the-way", "");
    expect_failure(run_render("a.scn -f 1-9 -j 9 -o 'f/#.exr'"), STATUS_MACHINE, "f/2.exr");
    cr_assert_str_eq(scratch_list("f"), "1.exr 2.exr");
}

/* The preview shows that sampling is under way. A shell's background jobs ignore SIGINT, so the
 * sender runs in the background, and the render in the foreground. */
Test(failure, a_signal_kills_a_render_that_has_no_checkpoints)
{
    const int signals[] = {SIGINT, SIGTERM};
    scratch_write("a.scn", BALL_SCENE);
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        Run run = run_shell("rm -f look.exr\n"
                            "(while [ ! -e look.exr ] && kill -0 $$; do sleep 0.02; done\n"
                            " kill -%d $$) &\n"
                            "exec \"$RENDER\" -d $DEVICE a.scn -o out/a.exr --preview look.exr "
                            "--checkpoint 0 " ENDLESS,
                            signals[i]);
        cr_assert_eq(run.status, 128 + signals[i], "exit %d: %s", run.status, run.err);
        expect_old_image_alone();
        cr_assert_str_eq(scratch_list("."), "a.scn look.exr out");
    }
}
