/* Command lines that render nothing: questions, and mistakes. */
#include <criterion/criterion.h>
#include <ctype.h>

#include "src/base/memory.h"
#include "src/base/version.h"
#include "src/cli/options_table.h"
#include "tests/command/scenes.h"
#include "tests/support/command.h"
#include "tests/support/scratch.h"

static void expect_word(const char *text, char *word, const char *where)
{
    const char *found = strstr(text, word);
    while (found && (isalnum(found[strlen(word)]) || found[strlen(word)] == '-')) {
        found = strstr(found + 1, word);
    }
    cr_assert_not_null(found, "%s omits '%s'", where, word);
    release(word);
}

Test(usage, help_and_the_manual_list_every_option)
{
    const char *help = expect_success(run_render("--help")).out;
    const char *manual = expect_success(run_shell("grep '^.It Fl' \"$ROOT/man/render.1\"")).out;
    for (size_t i = 0; i < OPTION_COUNT; i++) {
        if (OPTIONS[i].letter) {
            expect_word(help, format_text("  -%c", OPTIONS[i].letter), "--help");
            expect_word(manual, format_text("Fl %c", OPTIONS[i].letter), "the manual");
        }
        if (OPTIONS[i].name) {
            expect_word(help, format_text(" --%s", OPTIONS[i].name), "--help");
            expect_word(manual, format_text(" -%s", OPTIONS[i].name), "the manual");
        }
    }
    cr_assert_eq(count_occurrences(manual, "\n"), (int)OPTION_COUNT,
                 "the manual has extra options");
    cr_assert_str_eq(run_render("-h").out, help);
}

Test(usage, version)
{
    cr_assert_str_eq(expect_success(run_render("--version")).out, RENDER_VERSION "\n");
}

Test(usage, list_devices_has_the_one_under_test)
{
    cr_assert(contains(expect_success(run_render("--list-devices")).out, test_device()));
}

Test(usage, describe_lists_types_or_one_types_properties)
{
    cr_assert(contains(expect_success(run_render("--describe")).out, "point_light"));
    const char *sphere = expect_success(run_render("--describe sphere")).out;
    cr_assert(contains(sphere, "radius") && !contains(sphere, "fov"));
    cr_assert_str_eq(run_render("--describe=sphere").out, sphere);
    expect_failure(run_render("--describe spere"), STATUS_BAD_COMMAND, "spere");
}

Test(usage, an_answer_that_cannot_be_printed_is_a_failure)
{
    expect_failure(run_render("--help >/dev/full"), STATUS_MACHINE, "standard output");
}

Test(usage, each_mistake_gets_one_message_and_exit_2)
{
    static const char *const MISTAKES[][2] = {
        {"", "no scene"},
        {"a.scn b.scn", "'b.scn'"},
        {"a.scn --sampels 4", "unknown option '--sampels'"},
        {"a.scn -qx", "unknown option '-x'"},
        {"a.scn -o", "-o needs a value"},
        {"a.scn --seed", "--seed needs a value"},
        {"a.scn --check=yes", "--check takes no value"},
        {"a.scn -o a.gif", ".exr, .png, .jpg or .npz, or in .json"},
        {"a.scn --preview a", ".exr, .png, .jpg or .npz"},
        {"a.scn --stats out/", "'out/'"},
        {"a.scn --depfile ''", "--depfile takes"},
        {"a.scn -D glow", "NAME=VALUE"},
        {"a.scn -D glwo=2", "glwo"},
        {"a.scn -s 0", "'0'"},
        {"a.scn -s -1", "'-1'"},
        {"a.scn --samples 4k", "--samples takes"},
        {"a.scn -s 18446744073709551617", "-s takes"},
        {"a.scn --size 640", "1920x1080"},
        {"a.scn --size 0x10", "'0x10'"},
        {"a.scn --size 10x32769", "32768"},
        {"a.scn --seed 4294967296", "--seed takes"},
        {"a.scn -j 0", "-j takes"},
        {"a.scn -d gpu", "auto, cpu, cuda"},
        {"a.scn -d cuda:", "'cuda:'"},
        {"a.scn -f 5-1", "'5-1'"},
        {"a.scn -f 1-5:0", "'1-5:0'"},
        {"a.scn -f 1,", "'1,'"},
        {"a.scn -f 0x10", "'0x10'"},
        {"a.scn -f 1-2", "every frame would be written to 'a.exr'"},
        {"a.scn -f 1,2 -o a#.exr -o a#/b.png", "'a#/b.png'"},
        {"a.scn --stats ./a.scn", "which the scene reads"},
        {"a.scn -o 'a;b.exr' --depfile a.d", "';'"},
        {"a.scn --crop 1,2,3", "left, top, width and height"},
        {"a.scn --crop 0,0,0,1", "'0,0,0,1'"},
        {"a.scn --crop 4,0,5,4", "outside the film"},
        {"a.scn --time-limit 0", "above 0"},
        {"a.scn --time-limit 1,5", "'1,5'"},
        {"a.scn --time-limit 5m", "'5m'"},
        {"a.scn --checkpoint -1", "'-1'"},
        {"a.scn --checkpoint nan", "'nan'"},
        {"a.scn --shard 0/2", "from 1/8 to 8/8"},
        {"a.scn --shard 3/2", "'3/2'"},
        {"a.scn --shard 1/3", "more shards (3) than there are samples (2)"},
        {"a.scn --shard 1/2 -o a.png", "only an EXR"},
        {"a.scn --shard 1/2 --time-limit 9", "--time-limit"},
        {"--merge a.exr", "needs -o"},
        {"--merge -o a.exr", "needs the shards"},
        {"-s 4 --merge -o a.exr b.exr", "does not take -s"},
        {"--describe box sphere", "one node type"},
    };
    scratch_write("a.scn", SKY_SCENE);
    for (size_t i = 0; i < COUNT_OF(MISTAKES); i++) {
        expect_failure(run_render("%s", MISTAKES[i][0]), STATUS_BAD_COMMAND, MISTAKES[i][1]);
        cr_assert_str_eq(scratch_list("."), "a.scn");
    }
}
