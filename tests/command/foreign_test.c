/* The scenes of pbrt and Mitsuba as scenes like any other: what lies around their front ends. */
#include <criterion/criterion.h>

#include "parser/document.h"
#include "tests/support/command.h"
#include "tests/support/picture.h"
#include "tests/support/scratch.h"

#define PBRT_START                                                       \
    "Film \"rgb\" \"integer xresolution\" 6 \"integer yresolution\" 4\n" \
    "Sampler \"sobol\" \"integer pixelsamples\" 1\nCamera \"perspective\"\nWorldBegin\n"
#define PBRT_SKY(red) "LightSource \"infinite\" \"rgb L\" [" #red " 1 1]\n"

#define MITSUBA_SKY                                                                      \
    "<scene version=\"3.0.0\"><default name=\"red\" value=\"2\"/>"                       \
    "<sensor type=\"perspective\"><film type=\"hdrfilm\"><rfilter type=\"box\"/>"        \
    "<integer name=\"width\" value=\"6\"/><integer name=\"height\" value=\"4\"/></film>" \
    "</sensor><emitter type=\"constant\"><rgb name=\"radiance\" value=\"$red, 1, 1\"/>"  \
    "</emitter></scene>"

static void expect_red(const char *name, double red)
{
    Picture picture = read_picture(name);
    cr_assert_float_eq(picture_mean(&picture, RED), red, 0.01, "%s", name);
}

Test(foreign, is_known_by_its_suffix_and_may_be_gzipped)
{
    scratch_write("sky.pbrt", PBRT_SKY(3));
    scratch_write("a.PBRT", PBRT_START "Include \"sky.pbrt.gz\"");
    scratch_write("b.pbrt", PBRT_START PBRT_SKY(4));
    scratch_write("c.xml", MITSUBA_SKY);
    expect_success(
        run_shell("gzip sky.pbrt b.pbrt && render a.PBRT && render b.pbrt.gz && render c.xml"));
    expect_red("a.exr", 3);
    expect_red("b.exr", 4);
    expect_red("c.exr", 2);
    expect_failure(run_shell("head -c 40 b.pbrt.gz >cut.pbrt.gz; render cut.pbrt.gz"), 1,
                   "cut off");
}

Test(foreign, can_be_included_and_overridden)
{
    scratch_write("in/a.pbrt", PBRT_START PBRT_SKY(3));
    scratch_write("a.scn", "film { size = [3, 2] } camera {} include \"in/a.pbrt\"");
    expect_success(run_render("a.scn"));
    cr_assert_eq(read_picture("a.exr").width, 3);
    expect_red("a.exr", 3);

    scratch_write("in/a.pbrt", PBRT_START "Include \"gone.pbrt\"");
    Run run = expect_failure(run_render("a.scn"), 1, "in/a.pbrt:5:");
    cr_assert(contains(run.err, "a.scn:1:42: note: in the file included from here"), "%s", run.err);
}

Test(foreign, takes_params_from_options_and_jobs)
{
    scratch_write("a.xml", MITSUBA_SKY);
    scratch_write("jobs", "{\"red\": 5}\n{}\n");
    expect_success(run_render("a.xml -D red=3"));
    expect_red("a.exr", 3);
    expect_success(run_render("a.xml --jobs jobs -o 'red{red}.exr'"));
    expect_red("red5.exr", 5);
    expect_red("red2.exr", 2);
    expect_failure(run_render("a.xml -D rad=3"), 2, "did you mean 'red'?");
}

Test(foreign, has_its_files_in_the_depfile_and_the_fingerprint)
{
    scratch_write("in/a.pbrt", PBRT_START "Include \"Parts\\\\SKY.pbrt\"");
    scratch_write("in/parts/sky.pbrt", PBRT_SKY(3));
    Run run = expect_success(run_render("in/a.pbrt -f 1 --resume --depfile -"));
    cr_assert(contains(run.out, "in/a.pbrt") && contains(run.out, "in/parts/sky.pbrt"));
    cr_assert(contains(run_render("in/a.pbrt -f 1 --resume").err, "finished already"));
    scratch_write("in/parts/sky.pbrt", PBRT_SKY(4));
    expect_success(run_render("in/a.pbrt -f 1 --resume"));
    expect_red("a.exr", 4);
}

Test(foreign, names_each_approximation_once_with_its_count)
{
    scratch_write("a.pbrt",
                  PBRT_START PBRT_SKY(1) "Shape \"blob\"\nShape \"blob\"\nShape \"blob\"\n");
    Run run = expect_success(run_render("a.pbrt -f 1-3 -o '#.exr'"));
    cr_assert_eq(count_occurrences(run.err, "(3 times)"), 1, "%s", run.err);
    cr_assert(contains(run.err, "a.pbrt:6:"));
    cr_assert_eq(run_render("a.pbrt --strict").status, 1);
    cr_assert_not(scratch_exists("a.exr"));
}

Test(foreign, is_translated_once_for_all_frames)
{
    const char *path = scratch_write("a.pbrt", PBRT_START "Shape \"sphere\"");
    Error error;
    Document *document = document_open(&(DocumentOptions){.path = path}, &error);
    const Node *first = NULL;
    for (int frame = 1; frame <= 3; frame++) {
        cr_assert(document_evaluate(document, frame, &error));
        NodeList nodes = description_nodes(document_description(document));
        cr_assert_eq(nodes.count, 1);
        first = first ? first : nodes.items[0];
        cr_assert_eq(nodes.items[0], first);
    }
    document_close(document);
}

Test(foreign, refuses_includes_that_loop_or_multiply)
{
    scratch_write("a.pbrt", PBRT_START "Include \"in/../b.pbrt\"");
    scratch_write("in/empty", "");
    scratch_write("b.pbrt", "Include \"./a.pbrt\"");
    expect_failure(run_render("a.pbrt"), 1, "makes a cycle");

    expect_success(run_shell("for i in $(seq 40); do n=$((i + 1)); "
                             "echo \"Include \\\"$n.pbrt\\\" Include \\\"$n.pbrt\\\"\" >$i.pbrt; "
                             "done; : >41.pbrt"));
    expect_failure(run_render("1.pbrt"), 1, "included so often");
}
