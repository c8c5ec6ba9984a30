/* A scene that is hard on a grid must take its rays little more work than an easy twin. Work is
 * counted, not timed; tests/bench/hard has the full scenes. */
#include <criterion/criterion.h>
#include <stdlib.h>

#include "tests/grid/soup.h"
#include "tests/support/command.h"
#include "tests/support/picture.h"
#include "tests/support/scratch.h"

#define PRELUDE                                                                             \
    SOUP_PRELUDE                                                                            \
    "param hard = true\n"                                                                   \
    "film { size = [48, 32]; samples = 256 }\n"                                             \
    "path { bounces = 2 }\n"                                                                \
    "fn shards(n, size) = [[point(i, 0) + size * point(i, k) for k in [1, 2, 3]] for i in " \
    "range(n)]\n"                                                                           \
    "let eye = camera { position = [0, 1, 3]; look_at = [0, 0, 0]; fov = 40 }\n"

#define MEADOW                                                                                    \
    "eye\n"                                                                                       \
    "let patch = soup([[p + (hard ? 1 : 0.05) * [1, 0, 1] * point(i, 0) for p in\n"               \
    "    [[0, 0, 0], [0.01, 0, 0], [0, 0.2, 0] + point(i, 1) / 20]] for i in range(50)])\n"       \
    "for (i in range(600)) {\n"                                                                   \
    "    instance { of = patch; translate = [2, 0, 2] * point(i, 5); rotate = [0, 99 * i, 0] }\n" \
    "}\n"

static double statistic(const char *json, const char *key)
{
    const char *place = strstr(json, key);
    cr_assert_not_null(place, "no %s in %s", key, json);
    return strtod(strchr(place, ':') + 1, NULL);
}

/* In tests, at about what each costs. */
static double work_per_ray(const char *options)
{
    const char *json = expect_success(run_render("a.scn --stats - %s", options)).out;
    return 10 * statistic(json, "\"visits\"") + 2 * statistic(json, "\"steps\"") +
           statistic(json, "\"tests\"");
}

static void expect_no_cliff(const char *scene)
{
    scratch_write("a.scn", scene);
    double hard = work_per_ray("");
    double easy = work_per_ray("-D hard=false");
    cr_assert(easy > 5 && hard < 3 * easy, "%.0f against %.0f", hard, easy);
}

Test(cliff, far_stars)
{
    expect_no_cliff(PRELUDE
                    "eye; soup(shards(5000, 0.05))\n"
                    "let far = hard ? 1e9 : 10\n"
                    "for (i in range(200)) {\n"
                    "    sphere { center = far * normalize(point(i, 7)); radius = far / 1000 }\n"
                    "}");
}

Test(cliff, a_small_object_in_the_mesh_of_a_larger_landscape)
{
    expect_no_cliff(PRELUDE
                    "eye; let far = hard ? 1e7 : 30\n"
                    "let land = [[far * (p - [0, 2, 0]) for p in t] for t in shards(9000, 0.02)]\n"
                    "soup(concat(land, shards(3000, 0.05)))");
}

Test(cliff, pebbles_on_a_terrain_in_an_animation)
{
    expect_no_cliff(PRELUDE
                    "eye; let time = hard ? frame : 1\n"
                    "soup([[1e5 * (p - [0, 2, 0]) for p in t] for t in shards(1000, 0.02)])\n"
                    "let pebble = soup(shards(20, 1))\n"
                    "for (i in range(3000)) {\n"
                    "    instance { of = pebble; scale = 0.01 * time; translate = point(i, 5) }\n"
                    "}");
}

Test(cliff, a_meadow_of_wide_patches)
{
    expect_no_cliff(PRELUDE MEADOW);
}

Test(cliff, slats_at_an_angle)
{
    expect_no_cliff(PRELUDE "group {\n"
                            "    eye; rotate = hard ? [20, 40, 25] : [0, 0, 0]\n"
                            "    for (i in range(900)) {\n"
                            "        let corner = [-20, i % 30 / 20 - 1, -floor(i / 30) / 20]\n"
                            "        box { min = corner; max = corner + [40, 0.002, 0.02] }\n"
                            "    }\n"
                            "}");
}

Test(cliff, a_mesh_written_many_times_over)
{
    expect_no_cliff(PRELUDE "eye; soup(flatten([shards(300, 0.2) for i in range(hard ? 50 : 1)]))");
}

/* A render of one pixel is too short to open the instances, and builds coarser grids. */
Test(cliff, the_effort_of_the_build_changes_no_pixel)
{
    scratch_write("a.scn", PRELUDE MEADOW);
    const char *whole = expect_success(run_render("a.scn --stats - -o whole.exr")).out;
    const char *part =
        expect_success(run_render("a.scn --stats - -o part.exr --crop 20,20,1,1")).out;
    cr_assert_gt(statistic(whole, "\"opened_instances\""), 300);
    cr_assert_eq(statistic(part, "\"opened_instances\""), 0);
    Picture all = read_picture("whole.exr");
    Picture one = read_picture("part.exr");
    cr_assert_eq(picture_at(&one, 0, 0, RED), picture_at(&all, 20, 20, RED));
    cr_assert_lt(picture_at(&one, 0, 0, RED), 0.9f);
}

/* Each copy of a half-opaque sheet takes half of what is left. */
Test(cliff, copies_that_rays_pass_through_are_kept)
{
    Picture picture =
        render_picture("film { size = [16, 16]; samples = 64 } environment { }\n"
                       "camera { position = [0, 0, 1]; look_at = [0, 0, 0] }\n"
                       "for (i in range(3)) {\n"
                       "    quad { corner = [-9, -9, 0]; u = [18, 0, 0]; v = [0, 18, 0]\n"
                       "           material = diffuse { color = 0; opacity = 0.5 } }\n"
                       "}",
                       "");
    cr_assert_float_eq(picture_mean(&picture, RED), 0.125, 0.01);
}

Test(cliff, one_triangle_blades_in_an_animation)
{
    expect_no_cliff(
        PRELUDE
        "eye; let time = hard ? frame : 1\n"
        "let blade = soup([[[0, 0, 0], [0.01 * time, 0, 0], [0, 0.2, 0]]])\n"
        "for (i in range(40000)) {\n"
        "    instance { of = blade; translate = [2, 0, 2] * point(i, 5); rotate = [0, i, 0] }\n"
        "}");
}

Test(cliff, a_time_limit_bounds_the_build)
{
    scratch_write("a.scn", PRELUDE MEADOW);
    const char *json =
        expect_success(run_render("a.scn --stats - -s 1000000 --time-limit 0.0000001 --size 4x4"))
            .out;
    cr_assert_eq(statistic(json, "\"opened_instances\""), 0);
}
