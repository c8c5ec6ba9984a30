/* Depfiles, as GNU make reads them. */
#include <criterion/criterion.h>
#include <stdlib.h>
#include <unistd.h>

#include "src/base/memory.h"
#include "src/output/depfile.h"
#include "tests/support/command.h"
#include "tests/support/scratch.h"

static const char *const AWKWARD_NAMES[] = {
    "a b.x",     " a.x",     "a#b.x",     "a$b.x",  "$(a).x",     "r=1.x", "a:b.x",
    "a:=b.x",    "a+=b.x",   "100%.x",    "%s%n.x", "a*.x",       "a?.x",  "a[1].x",
    "a (1).x",   "a'b\".x",  "a,b.x",     "a&b.x",  "сцена 龍.x", "~a.x",  "export",
    "include x", "r=1/a#.x", "a/.IGNORE", "a/~/b",  "define",     "-lm",   "\xe9t\xe9.x",
};

static void write_rule(const char *target, const char *input)
{
    Depfile depfile = {0};
    Error error;
    cr_assert(depfile_add_rule(&depfile, target, "scene", &input, 1, &error), "%s", error.message);
    scratch_write("rules.d", depfile.text.items);
    depfile_free(&depfile);
}

static bool is_out_of_date(void)
{
    /* A goal with '=' cannot be given to make, and one with '%' is never the default. */
    Run run = run_shell("case $TARGET in *%%*) make -rq \"$TARGET\";; *) make -rq;; esac");
    cr_assert(run.status <= 1 && !*run.err, "%s%s", scratch_read("rules.d", NULL), run.err);
    return run.status == 1;
}

static void expect_tracked(const char *target, const char *input)
{
    setenv("TARGET", target, true);
    setenv("INPUT", input, true);
    write_rule(target, input);
    scratch_write(target, "");
    scratch_write(input, "");
    expect_success(
        run_shell("touch -d 2001-01-01 scene \"./$INPUT\"; touch -d 2002-01-01 \"./$TARGET\""));
    cr_assert_not(is_out_of_date(), "%s: %s", target, input);
    scratch_write(input, "changed");
    cr_assert(is_out_of_date(), "%s: %s", target, input);
    unlink(scratch_path(input));
    cr_assert(is_out_of_date(), "%s: %s", target, input);
    unlink(scratch_path(target));
}

Test(depfile, make_reads_awkward_names)
{
    scratch_write("Makefile", "include rules.d\n%.out:; @touch made\n");
    /* A wildcard that is not quoted would match this, which is newer than any target. */
    scratch_write("a1.x", "");
    for (size_t i = 0; i < COUNT_OF(AWKWARD_NAMES); i++) {
        char *target = format_text("%s.out", AWKWARD_NAMES[i]);
        expect_tracked(target, AWKWARD_NAMES[i]);
        release(target);
    }
}

Test(depfile, refuses_names_that_make_cannot_read)
{
    const char *const names[] = {"a;b", "a|b",    "a\\ b",   "a\nb",      "a\tb", "a(b)",     "a ",
                                 "a&",  "a\033b", ".IGNORE", ".//.POSIX", "~/a",  "./~root/a"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        Depfile depfile = {0};
        Error error;
        cr_assert_not(depfile_add_rule(&depfile, "a.exr", "a.scn", &names[i], 1, &error));
        cr_assert_eq(error.status, STATUS_BAD_SCENE);
        cr_assert(contains(error.message, names[i]));
        cr_assert_not(depfile_add_rule(&depfile, names[i], "a.scn", NULL, 0, &error));
        cr_assert_eq(error.status, STATUS_BAD_COMMAND);
        cr_assert_eq(depfile.text.count, 0);
    }
}

Test(depfile, an_input_of_several_images_gets_one_empty_rule)
{
    const char *mesh = "m.obj";
    Depfile depfile = {0};
    Error error;
    cr_assert(depfile_add_rule(&depfile, "1.exr", "a.scn", &mesh, 1, &error));
    cr_assert(depfile_add_rule(&depfile, "2.exr", NULL, &mesh, 1, &error));
    cr_assert_str_eq(depfile.text.items,
                     "1.exr: \\\n  a.scn \\\n  m.obj\nm.obj:\n2.exr: \\\n  m.obj\n");
    depfile_free(&depfile);
}
