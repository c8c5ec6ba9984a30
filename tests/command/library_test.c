/* `include "lib/..."`, by copies of the program that stand where installed and built ones do. */
#include <criterion/criterion.h>

#include "tests/support/command.h"
#include "tests/support/scratch.h"

static void set_up(void)
{
    expect_success(run_shell("mkdir -p 'my tools/bin' checkout/build &&\n"
                             "cp \"$RENDER\" 'my tools/bin/render' &&\n"
                             "ln 'my tools/bin/render' checkout/build &&\n"
                             "ln -s 'my tools/bin/render' link"));
    scratch_write("my tools/share/render/lib/a.scn", "print(\"installed\")");
    scratch_write("my tools/share/render/b.scn", "");
    scratch_write("checkout/examples/lib/a.scn", "print(\"built\")");
    scratch_write("scene.scn", "include \"lib/a.scn\" sphere {}");
}

static Run check(const char *command)
{
    return run_shell("%s -q -d cpu --check scene.scn", command);
}

static void expect_included(const char *command, const char *words)
{
    Run run = expect_success(check(command));
    cr_assert(contains(run.err, words), "%s: %s", command, run.err);
}

TestSuite(library, .init = set_up);

Test(library, is_found_however_the_program_is_started)
{
    expect_included("'my tools/bin/render'", "installed");
    expect_included("./link", "installed");
    expect_included("env PATH=\"$PWD/my tools/bin\" render", "installed");
    expect_included("checkout/build/render", "built");
    scratch_write("scene.scn", "include \"lib\\a.scn\" sphere {}");
    expect_included("./link", "installed");
}

Test(library, gives_way_to_the_users_own_folders)
{
    scratch_write("theirs/lib/a.scn", "print(\"theirs\")");
    expect_included("./link -I theirs", "theirs");
    scratch_write("lib/a.scn", "print(\"beside\")");
    expect_included("./link -I theirs", "beside");
}

Test(library, is_searched_only_for_its_own_names)
{
    scratch_write("scene.scn", "include \"lib/none.scn\"");
    Run run = expect_failure(check("./link"), STATUS_BAD_SCENE, "cannot find 'lib/none.scn'");
    cr_assert(contains(run.err, "/my tools/share/render\n"), "%s", run.err);

    scratch_write("scene.scn", "include \"b.scn\"");
    run = expect_failure(check("./link"), STATUS_BAD_SCENE, "cannot find 'b.scn'");
    cr_assert_not(contains(run.err, "share/render"), "%s", run.err);
}
