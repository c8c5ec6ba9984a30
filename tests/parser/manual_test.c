/* Holds man/scn.5 to the program: its examples run, and it leaves out nothing that the tables have.
 */
#include <criterion/criterion.h>

#include "parser/builtins/builtins.h"
#include "src/base/memory.h"
#include "tests/support/command.h"
#include "tests/support/picture.h"
#include "tests/support/scratch.h"

static const char *manual(void)
{
    return expect_success(run_shell("cat \"$ROOT/man/scn.5\"")).out;
}

/* An example that opens with a comment naming a .scn file is also saved under that name. */
static void run_example(const char *text)
{
    char name[64];
    if (sscanf(text, "# %63[a-z/.]", name) == 1 && strstr(name, ".scn")) {
        scratch_write(name, text);
    }
    if (strstr(text, "views {")) {
        scratch_write("views.scn", text);
        expect_success(run_render("views.scn --size 4x4 -s 1"));
        cr_expect_eq(read_picture("views_0001.exr").width, 4, "%s", text);
        return;
    }
    Picture picture = render_picture(text, "--size 4x4 -s 1");
    cr_expect_eq(picture.width, 4, "%s", text);
}

Test(manual, every_example_renders)
{
    scratch_write("statue.obj", "v 0 0 0\nv 9 0 0\nv 0 9 0\nf 1 2 3\n");
    expect_success(run_shell("echo 'sun { }' | render - --size 2x2 -o leaf.png"));
    int count = 0;
    for (const char *at = manual(); (at = strstr(at, "\n.Bd -literal")); count++) {
        const char *start = strchr(at + 1, '\n') + 1;
        at = strstr(start, "\n.Ed");
        char *text = format_text("%.*s", (int)(at - start), start);
        run_example(text);
        release(text);
    }
    cr_expect_gt(count, 10);
}

/* Whether the page has the word as the argument of an mdoc macro. */
static bool marks(const char *page, const char *macro, const char *word)
{
    Phrase wanted = phrase("%s %s", macro, word);
    for (const char *at = page; (at = strstr(at, wanted.text)); at++) {
        if (strchr(" \n", at[strlen(wanted.text)])) {
            return true;
        }
    }
    return false;
}

Test(manual, every_type_property_and_choice_is_described)
{
    const char *page = manual();
    for (NodeType type = 0; type < NODE_TYPE_COUNT; type++) {
        cr_expect(marks(page, ".It Ic", node_type_name(type)), "%s", node_type_name(type));
    }
    for (Property property = PROP_NONE + 1; property < PROPERTY_COUNT; property++) {
        cr_expect(marks(page, "Cm", property_name(property)), "%s", property_name(property));
        for (NodeType type = 0; type < NODE_TYPE_COUNT; type++) {
            const char *const *choice = field_of(type, property)->choices;
            for (; choice && *choice; choice++) {
                cr_expect(marks(page, "Qq", *choice), "%s", *choice);
            }
        }
    }
}

Test(manual, every_builtin_is_described)
{
    const char *page = manual();
    for (const Builtin *const *table = builtin_tables; *table; table++) {
        for (const Builtin *builtin = *table; builtin->name; builtin++) {
            cr_expect(marks(page, "Fn", builtin->name), "%s", builtin->name);
        }
    }
}
