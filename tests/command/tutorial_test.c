/* Follows the README and the tutorial as a reader does. A fenced block that names a file after its
 * language is saved as that file, and one marked `sh` is run. Indented blocks need more than the
 * program, and are left out. */
#include <criterion/criterion.h>
#include <stdio.h>
#include <stdlib.h>

#include "src/base/memory.h"
#include "tests/command/scenes.h"
#include "tests/support/command.h"
#include "tests/support/scratch.h"

/* Stands in for the program, and only makes its pictures tiny. */
#define SMALL_RENDER                                            \
    "#!/bin/sh\n"                                               \
    "case $1 in\n"                                              \
    "--merge | --describe) exec \"$RENDER\" \"$@\" ;;\n"        \
    "*) exec \"$RENDER\" \"$@\" -q -d $DEVICE --size 16x9 ;;\n" \
    "esac\n"

static void follow_block(const char *heading, const char *text)
{
    char name[64];
    if (sscanf(heading, "```%*[a-z]%*[ ]%63[^\n]", name) == 1) {
        scratch_write(name, text);
        return;
    }
    cr_assert(strncmp(heading, "```sh\n", 6) == 0, "neither a file nor commands: %s", text);
    Run run = expect_success(run_shell("PATH=$PWD/build:$PATH sh -e <<'END'\n%sEND", text));
    cr_expect_not(contains(run.err, "warning"), "%s%s", text, run.err);
}

static void follow(const char *page)
{
    scratch_write("build/render", SMALL_RENDER);
    const char *at =
        expect_success(run_shell("chmod +x build/render && cat \"$ROOT/%s\"", page)).out;
    while ((at = strstr(at, "```"))) {
        const char *start = strchr(at, '\n') + 1;
        const char *end = strstr(start, "```");
        cr_assert_not_null(end, "%s has an unclosed block", page);
        char *text = format_text("%.*s", (int)(end - start), start);
        follow_block(at, text);
        release(text);
        at = end + strlen("```");
    }
}

Test(tutorial, the_readme_renders_its_scene)
{
    follow("README.md");
    cr_assert(scratch_exists("ring.exr"));
    cr_assert(scratch_exists("ring.png"));
}

Test(tutorial, each_step_writes_its_images)
{
    scratch_write("teapot.obj", TRIANGLE_OBJ);
    scratch_write("paint.mtl", PAINT_MTL);
    follow("examples/README.md");
    expect_success(run_shell("ls ball.png draft.png teapot.png final.exr wave.exr merged.exr"));
    cr_assert_not(scratch_files_equal("frames/0001.png", "frames/0024.png"));
}

Test(tutorial, every_link_leads_to_a_file)
{
    expect_success(run_shell("for folder in \"$ROOT\" \"$ROOT/examples\"; do\n"
                             "    cd \"$folder\" || exit\n"
                             "    ls -d $(grep -oP '\\]\\(\\K[^)#]+' README.md) || exit\n"
                             "done"));
}
