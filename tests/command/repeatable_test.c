/* Things that must not change an image. */
#include <criterion/criterion.h>
#include <stdio.h>

#include "tests/command/scenes.h"
#include "tests/support/command.h"
#include "tests/support/scratch.h"

static void render_reference(void)
{
    scratch_write("a.scn", BALL_SCENE);
    expect_success(run_render("a.scn -o reference.exr -o reference.png"));
}

/* The script ends in a `render` command. */
static void expect_same_files(const char *script)
{
    expect_success(run_shell("rm -f b.exr b.png && %s -o b.exr -o b.png", script));
    cr_assert(scratch_files_equal("b.exr", "reference.exr"), "%s", script);
    cr_assert(scratch_files_equal("b.png", "reference.png"), "%s", script);
}

TestSuite(repeatable, .init = render_reference);

Test(repeatable, run_after_run_on_any_number_of_threads)
{
    expect_same_files("render a.scn");
    expect_same_files("render a.scn -j 1");
    expect_same_files("render a.scn -j 2");
}

Test(repeatable, however_the_text_was_saved)
{
    expect_same_files("sed 's/$/\\r/' a.scn >crlf.scn && render crlf.scn");
    expect_same_files("tr '\\n' '\\r' <a.scn >cr.scn && render cr.scn");
    expect_same_files("printf '\\357\\273\\277' | cat - a.scn >bom.scn && render bom.scn");
    expect_same_files("head -c -1 a.scn >unended.scn && render unended.scn");
    expect_same_files("cp a.scn UPPER.SCN && render UPPER.SCN");
    expect_same_files("render - <a.scn");
}

#define IN_GERMANY "export LOCPATH=\"$PWD\" LC_ALL=de_DE && "

Test(repeatable, in_a_locale_with_a_decimal_comma)
{
    expect_success(run_shell("localedef -i de_DE -f ISO-8859-1 ./de_DE"));
    cr_assert_str_eq(run_shell(IN_GERMANY "locale decimal_point").out, ",\n");
    expect_same_files(IN_GERMANY "render a.scn --stats a.json");
    cr_assert(contains(scratch_read("a.json", NULL), "\"load\": 0."));
}

Test(repeatable, alone_or_within_an_animation)
{
    scratch_write("moving.scn", BALL_SCENE "box { scale = 0.3; translate = [frame / 2, 0, 0] }");
    expect_success(run_render("moving.scn -f 1-3 -o 'all#.exr'"));
    expect_success(run_render("moving.scn -f 2 -o alone.exr"));
    cr_assert(scratch_files_equal("all2.exr", "alone.exr"));
    cr_assert_not(scratch_files_equal("all2.exr", "all3.exr"));
}

Test(repeatable, when_the_size_changes_between_frames)
{
    scratch_write("growing.scn", "film { size = [frame * 9, 5]; samples = 2 } sphere {} sun {}");
    expect_success(run_render("growing.scn -f 1,3,2 -o 'all#.exr'"));
    expect_success(run_render("growing.scn -f 2 -o alone.exr"));
    cr_assert(scratch_files_equal("all2.exr", "alone.exr"));
}

Test(repeatable, when_frames_are_written_side_by_side)
{
    scratch_write("a.scn", "film { size = 48; samples = 1 }; whitted { }; camera { }\n"
                           "sphere { radius = frame / 20; emission = frame }");
    expect_success(run_render("a.scn -f 1-20 -j 1 -o one/##.exr"));
    Run run = expect_success(run_render("a.scn -f 1-20 -j 9 -o many/##.exr --stats -"));
    expect_success(run_shell("diff -r one many"));
    const char *rest = run.out;
    for (int frame = 1; frame <= 20; frame++) {
        char start[32];
        snprintf(start, sizeof start, "{\"frame\": %d,", frame);
        rest = strstr(rest, start);
        cr_assert(rest, "frame %d is missing or out of order", frame);
    }
}
