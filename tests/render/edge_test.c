/* Scenes at the edges of what makes sense. */
#include <criterion/criterion.h>

#include "tests/support/command.h"
#include "tests/support/picture.h"
#include "tests/support/scratch.h"

#define TINY "film { size = 8; samples = 4; precision = \"float\" }\n"

static Run check(const char *scene)
{
    scratch_write("a.scn", scene);
    return run_render("--check a.scn");
}

Test(edges, shapes_of_no_size_vanish)
{
    Picture picture = render_picture(
        TINY
        "camera { }; environment { color = 0.5 }\n"
        "let things = group { emission = 1; box { }; sphere { }; cylinder { }; disk { } }\n"
        "for (i in range(400)) { instance { of = things; scale = 0 } }\n"
        "sphere { radius = 0 }; disk { radius = 0 }; cylinder { radius = 0 }; plane { scale = 0 }\n"
        "sphere { scale = [1, 1, 0] }; points { positions = [[0, 0, 0]]; radius = 0 }",
        "");
    cr_assert_float_eq(picture_mean(&picture, RED), 0.5, 1e-6);
}

Test(edges, a_flattened_quad_is_still_a_quad)
{
    Picture picture =
        render_picture(TINY "camera { fov = 5 }; quad { scale = [1, 1, 0]; emission = 2 }", "");
    cr_assert_float_eq(picture_mean(&picture, RED), 2, 1e-6);
}

Test(edges, a_camera_at_the_origin_looks_down_z)
{
    Picture picture = render_picture(
        TINY "camera { position = 0; fov = 5 }; quad { translate = [0, 0, -3]; emission = 2 }", "");
    cr_assert_float_eq(picture_mean(&picture, RED), 2, 1e-6);
}

Test(edges, white_glass_of_a_low_index_loses_no_light)
{
    Picture picture =
        render_picture(TINY "camera { fov = 10 }; path { bounces = 200 }; environment { }\n"
                            "sphere { material = glass { ior = 1 / 1.33 } }",
                       "-s 64");
    cr_assert_float_eq(picture_mean(&picture, RED), 1, 1e-3);
}

Test(edges, a_rounding_error_past_the_range_is_forgiven)
{
    expect_success(check("sphere { material = metal { roughness = 0.1 * 3 / 0.3 } }"));
    expect_failure(check("sphere { material = metal { roughness = 1.0001 } }"), 1, "roughness");
}

Test(edges, an_empty_group_is_nothing_to_render)
{
    expect_failure(check("let nothing = group { }\ninstance { of = nothing }"), 1,
                   "nothing to render");
}

Test(edges, what_would_be_lost_silently_gets_a_warning)
{
    scratch_write("far.xyz", "500000 4000000 100\n500001 4000001 100\n");
    Run run = expect_success(check("points { file = \"far.xyz\" }; sun { }; camera { height = 3 }\n"
                                   "film { transient = bins { } }"));
    cr_expect(contains(run.err, "far from the origin"), "%s", run.err);
    cr_expect(contains(run.err, "'height' has no effect"), "%s", run.err);
    cr_expect(contains(run.err, "overflows every bin"), "%s", run.err);
}

Test(edges, a_file_far_from_the_origin_is_judged_once_in_an_animation)
{
    scratch_write("far.xyz", "500000 4000000 100\n500001 4000001 100\n");
    scratch_write("a.scn", "if (frame == 1) { points { file = \"far.xyz\" } }\n"
                           "else { points { file = \"far.xyz\" } }");
    Run run = expect_success(run_render("--check a.scn -f 1-3 -o '#.exr'"));
    cr_expect_eq(count_occurrences(run.err, "far from the origin"), 1, "%s", run.err);
}
