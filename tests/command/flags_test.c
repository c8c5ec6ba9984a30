/* What each option does to a render. */
#include <criterion/criterion.h>

#include "src/base/memory.h"
#include "tests/command/scenes.h"
#include "tests/support/command.h"
#include "tests/support/picture.h"
#include "tests/support/scratch.h"

static double brightness(const char *name)
{
    Picture picture = read_picture(name);
    return picture_mean(&picture, GREEN);
}

Test(flags, the_default_output_is_in_the_current_folder)
{
    scratch_write("scenes/sky.v%04d.scn", SKY_SCENE);
    Run run = expect_success(run_render("scenes/sky.v%%04d.scn"));
    cr_assert_str_eq(scratch_list("."), "scenes sky.v%04d.exr");
    cr_assert_eq(brightness("sky.v%04d.exr"), 1);
    cr_assert_str_empty(run.out);
    cr_assert(contains(run.err, "rendering on ") && contains(run.err, test_device()), "%s",
              run.err);
    cr_assert(contains(run.err, "wrote sky.v%04d.exr in "), "%s", run.err);
    run = run_render("scenes/sky.v%%04d.scn -f 1-2");
    cr_assert(run.status == 2 && contains(run.err, "every frame would be written to"), "%s",
              run.err);
}

Test(flags, auto_says_which_device_it_took)
{
    scratch_write("a.scn", SKY_SCENE);
    cr_assert(contains(expect_success(run_shell("\"$RENDER\" a.scn")).err, "rendering on c"));
    cr_assert(contains(expect_success(run_render("a.scn --device auto")).err, "rendering on c"));
}

Test(flags, outputs_repeat_and_their_names_stay_text)
{
    scratch_write("a.scn", SKY_SCENE);
    expect_success(run_render("a.scn -o 'new/deep/%%s%%n%%d #.exr' --output new/deep/b.png"));
    cr_assert_str_eq(scratch_list("new/deep"), "%s%n%d #.exr b.png");
    cr_assert_eq(brightness("new/deep/%s%n%d #.exr"), 1);
    cr_assert_eq(strncmp(scratch_read("new/deep/b.png", NULL), "\x89PNG", 4), 0);
}

Test(flags, the_scene_may_be_standard_input)
{
    scratch_write("a.scn", SKY_SCENE);
    expect_success(run_shell("echo 'include \"a.scn\"' | render - --depfile a.d"));
    cr_assert_eq(brightness("stdin.exr"), 1);
    cr_assert_str_eq(scratch_read("a.d", NULL), "stdin.exr: \\\n  a.scn\na.scn:\n");
}

Test(flags, a_definition_sets_a_param_and_is_recorded)
{
    scratch_write("a.scn", SKY_SCENE);
    expect_success(run_render("a.scn -D 'glow=1 / 4'"));
    cr_assert_eq(brightness("a.exr"), 0.25);
    expect_success(run_shell("tr -d '\\000-\\037' <a.exr | grep -aq 'param.glowstring0.25'"));
}

Test(flags, include_folders_are_searched_in_order)
{
    scratch_write("a.scn", "include \"preset.scn\"\n" SKY_SCENE);
    scratch_write("first/preset.scn", "param glow = 2");
    scratch_write("second/preset.scn", "param glow = 3");
    expect_success(run_render("a.scn -I none -I first -Isecond"));
    cr_assert_eq(brightness("a.exr"), 2);
}

Test(flags, size_samples_and_seed_override_the_film)
{
    Picture flags = render_picture("film { size = [4, 4]; samples = 1; seed = 9 } sphere {} sun {}",
                                   "--size 21x10 -s 07 --seed 0");
    const char *scene = "film { size = [21, 10]; samples = 7 } sphere {} sun {}";
    Picture film = render_picture(scene, "");
    Picture reseeded = render_picture(scene, "--seed 4294967295");
    cr_assert(flags.width == 21 && flags.height == 10);
    cr_assert(pictures_equal(&flags, &film));
    cr_assert_not(pictures_equal(&film, &reseeded));
}

Test(flags, frames_are_decimal_and_number_their_files)
{
    scratch_write("a.scn", SKY_SCENE);
    expect_success(run_render("a.scn -o 'x/#%%03d.exr' -o 'y#/#1_##.exr' --frames 010,1-4:2,100"));
    cr_assert_str_eq(scratch_list("x"), "#001.exr #003.exr #010.exr #100.exr");
    cr_assert_str_eq(scratch_list("y#"), "#1_01.exr #1_03.exr #1_10.exr #1_100.exr");
    cr_assert_eq(brightness("x/#003.exr"), 3);
    cr_assert_eq(brightness("y#/#1_10.exr"), 10);

    expect_success(run_render("a.scn -o z/%%04d.exr"));
    expect_success(run_render("a.scn -o z/one.exr -f 7"));
    cr_assert_str_eq(scratch_list("z"), "0001.exr one.exr");
    cr_assert_eq(brightness("z/one.exr"), 7);
}

Test(flags, stats_have_a_line_for_each_frame)
{
    scratch_write("a.scn", SKY_SCENE);
    Run run = expect_success(run_render("a.scn -f 4,5 -o '#.exr' -s 37 --stats -"));
    expect_success(run_render("a.scn -f 4,5 -o '#.exr' -s 37 --stats s/a.json"));
    const char *const outputs[] = {run.out, scratch_read("s/a.json", NULL)};
    for (size_t i = 0; i < COUNT_OF(outputs); i++) {
        cr_assert_eq(count_occurrences(outputs[i], "\n"), 2);
        cr_assert(contains(outputs[i], "]}\n{\"frame\": 5, \"device\": \"c"), "%s", outputs[i]);
        /* Each of the 8 x 4 x 37 camera rays escapes. */
        const char *counts = "\"samples\": 37, \"primitives\": 1, \"rays\": 1184,";
        cr_assert_eq(count_occurrences(outputs[i], counts), 2, "%s", outputs[i]);
    }
}

Test(flags, check_lists_meshes_and_needs_no_device)
{
    scratch_write("a.scn", "mesh { file = \"m.obj\" } sun {}");
    scratch_write("m.obj", TRIANGLE_OBJ);
    scratch_write("paint.mtl", PAINT_MTL);
    Run run = expect_success(run_render("a.scn --check -d cuda:99 -o new/a.exr --depfile a.d"));
    cr_assert(contains(run.out, "m.obj") && contains(run.out, "red") && contains(run.out, "9"));
    cr_assert_str_empty(run.err);
    cr_assert_str_eq(scratch_list("."), "a.d a.scn m.obj paint.mtl");
    cr_assert(contains(scratch_read("a.d", NULL), "paint.mtl:"));
}

Test(flags, check_tries_every_frame)
{
    scratch_write("a.scn", "sphere { radius = 3 - frame } sun {}");
    expect_success(run_render("a.scn --check -f 1-2"));
    expect_failure(run_render("a.scn --check -f 1-4"), STATUS_BAD_SCENE, "radius");
}

Test(flags, the_preview_ends_as_the_finished_image_and_changes_nothing)
{
    scratch_write("a.scn", BALL_SCENE);
    expect_success(run_render("a.scn -o plain.exr"));
    expect_success(run_render("a.scn --preview look.exr"));
    cr_assert(scratch_files_equal("a.exr", "look.exr"));
    cr_assert(scratch_files_equal("a.exr", "plain.exr"));
}

Test(flags, quiet_leaves_warnings_and_verbose_adds_costs)
{
    scratch_write("a.scn", SKY_SCENE);
    scratch_write("unlit.scn", "sphere {}");
    cr_assert_str_empty(expect_success(run_render("a.scn -q")).err);
    Run unlit = expect_success(run_render("unlit.scn --quiet --size 2x2"));
    cr_assert(contains(unlit.err, "warning: "));
    cr_assert_not(contains(expect_success(run_render("a.scn")).err, " rays"));
    cr_assert(contains(expect_success(run_render("a.scn -v")).err, " rays"));
    cr_assert(contains(expect_success(run_render("a.scn --verbose")).err, " rays"));
}

Test(flags, threads_are_those_asked_for)
{
    scratch_write("a.scn", SKY_SCENE);
    cr_assert(contains(expect_success(run_render("a.scn -d cpu --threads 3")).err, "3 threads"));
}
