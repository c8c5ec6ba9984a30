/* Scenes that make no sense, or are as hard as can be, give a clear error or the right picture. The
 * EXR never holds a NaN, so a lost sample would only show as a wrong mean. */
#include <criterion/criterion.h>

#include "src/base/memory.h"
#include "tests/support/command.h"
#include "tests/support/picture.h"
#include "tests/support/scratch.h"

#define FILM "film { size = 8; samples = 2; precision = \"float\" }\n"
#define SKY "environment { color = 0.5 }\n"
#define TRIANGLE "positions = [[-9, -9, 0], [9, -9, 0], [0, 9, 0]]"
#define BOXES                                                                                      \
    "for (i in range(100)) { box { translate = [3 * i, 0, 0]; emission = 0.5; material = black } " \
    "}"

static void expect_mean_under(const char *integrator, const char *scene, double mean)
{
    char *text = format_text(FILM "let black = diffuse { color = 0 }\n%s\n%s", integrator, scene);
    Picture picture = render_picture(text, "");
    cr_expect_float_eq(picture_mean(&picture, RED), mean, 1e-4 * mean + 1e-9,
                       "%g, not %g, for:\n%s", picture_mean(&picture, RED), mean, text);
    release(text);
}

static void expect_mean(const char *scene, double mean)
{
    expect_mean_under("path { }", scene, mean);
    expect_mean_under("whitted { }", scene, mean);
    expect_mean_under("photon { photons = 100 }", scene, mean);
}

static void expect_refusal(const char *scene, const char *words)
{
    scratch_write("a.scn", scene);
    Run run = expect_failure(run_render("a.scn"), STATUS_BAD_SCENE, words);
    cr_expect(contains(run.err, "a.scn:1:"), "%s", run.err);
}

Test(degenerate, shapes_of_no_area_are_not_seen_and_do_not_shine)
{
    expect_mean(SKY
                "camera { }; group { emission = 9; scale = 0; box { }; sphere { }; plane { } }\n"
                "group { emission = 9\n"
                "  mesh { positions = [[0, 0, 0]]; faces = [[0, 0, 0]]; smooth = true; fit = 1 }\n"
                "  mesh { positions = [[0, 0, 0], [1, 1, 0], [2, 2, 0]]; faces = [[0, 1, 2]] }\n"
                "  quad { u = [1, 0, 0]; v = [2, 0, 0] }; box { scale = [1, 0, 0] } }",
                0.5);
}

Test(degenerate, a_single_point_can_be_framed)
{
    expect_mean(SKY "box { scale = 0; translate = 3 }", 0.5);
    expect_mean(SKY
                "for (i in range(50)) { box { scale = 1e-44; emission = 0.5; material = black } }",
                0.5);
}

/* As in the first frame of a forest that grows. Stored one by one, they would be past the limit. */
Test(degenerate, instances_at_a_scale_of_zero_cost_nothing)
{
    expect_mean("let tree = points { positions = [[i, 0, 0] for i in range(1e5)]; emission = 1 }\n"
                "for (i in range(1e4)) { instance { of = tree; scale = 0 } }",
                0);
}

Test(degenerate, splat_adds_instanced_points_of_no_size)
{
    Picture picture = render_picture(
        FILM "camera { projection = \"orthographic\" }; splat { }\n"
             "let dust = points { positions = [[i, 0, 0] for i in range(3000)]; radius = 0 }\n"
             "dust; dust; instance { of = dust; scale = 0 }",
        "");
    cr_assert_float_eq(picture_mean(&picture, RED), 9000, 1e-2);
}

Test(degenerate, normals_and_texture_coordinates_of_no_use_lose_no_light)
{
    expect_mean(SKY
                "camera { }; mesh { " TRIANGLE "; faces = [[0, 1, 2]]\n"
                "  normals = [[0, 0, 0], [0, 0, 0], [0, 0, 0]]; uvs = [[0, 0], [0, 0], [0, 0]]\n"
                "  material = metal { color = 1; bump = checker { } } }",
                0.5);
}

Test(degenerate, a_camera_with_no_direction_is_an_error)
{
    expect_refusal("camera { position = 1; look_at = 1 }; sun { }", "looks at its own position");
    expect_refusal("camera { position = [0, 5, 0]; up = [0, 1, 0] }; sun { }",
                   "along the line of sight");
    expect_refusal("group { scale = 0; camera { } }; sun { }", "flattens its view");
}

Test(degenerate, a_view_that_floats_cannot_hold_is_an_error)
{
    expect_refusal("camera { fov = 1e-300 }; sun { }", "too narrow");
    expect_refusal("group { scale = [0, 1, 1]; camera { projection = \"orthographic\" } }; sun { }",
                   "too narrow");
    expect_refusal("camera { intrinsics = [1e-300, 1e-300, 0, 0] }; sun { }", "too wide");
}

Test(degenerate, a_camera_that_looks_straight_down_finds_an_up)
{
    expect_mean("camera { position = [0, 5, 0] }; disk { radius = 9; emission = 2 }", 2);
    expect_mean(
        "camera { position = [1e-8, 5, 0]; up = [0, 1, 0] }; disk { radius = 9; emission = 2 }", 2);
}

Test(degenerate, coordinates_near_1e30_are_an_error)
{
    const char *const scenes[] = {
        "sphere { center = 1e30 }",
        "sphere { radius = 1e30 }",
        "plane { point = -1e30 }",
        "point_light { position = 1e30 }",
        "camera { position = 1e30 }; sun { }",
        "mesh { positions = [[0, 0, 0], [1e30, 0, 0], [0, 1e30, 0]]; faces = [[0, 1, 2]] }",
        "group { scale = 1e30; group { scale = 1e30; box { } } }",
        "let b = box { }; for (i in range(400)) { instance { of = b; translate = 1e27 * i } }",
    };
    for (size_t i = 0; i < COUNT_OF(scenes); i++) {
        expect_refusal(scenes[i], "past 1e+12, the limit for a coordinate");
    }
}

Test(degenerate, coordinates_near_1e30_may_be_scaled_down)
{
    expect_mean("camera { }; mesh { positions = [[-1, -1, 0], [1, -1, 0], [0, 1, 0]] * 1e30\n"
                "  faces = [[0, 1, 2]]; scale = 1e-29; emission = 2 }",
                2);
}

Test(degenerate, rays_from_very_far_end)
{
    expect_mean(SKY "camera { look_at = [0, 0, -1e30]; aperture = 0.1 }\n" BOXES, 0.5);
    expect_mean(SKY "camera { projection = \"orthographic\"; height = 1e30 }\n" BOXES, 0.5);
    expect_mean(SKY "camera { aperture = 1e30 }\n" BOXES, 0.5);
    expect_mean(SKY "camera { position = [0, 0, 1e11]; fov = 1e-9 }\n" BOXES, 0.5);
}

Test(degenerate, sizes_over_forty_powers_of_ten_share_a_grid)
{
    expect_mean(SKY
                "camera { }; for (i in range(-30, 11)) { for (j in range(10)) {\n"
                "  box { scale = pow(10, i - 2); emission = 0.5; material = black\n"
                "        translate = pow(10, i) * [random(j), random(j, 1), -random(j, 2)] } } }",
                0.5);
}

Test(degenerate, a_million_coincident_triangles_look_like_one)
{
    Picture picture =
        render_picture("film { size = 2; samples = 1; precision = \"float\" }; camera { }\n"
                       "sun { direction = [0, 0, -1]; irradiance = pi }\n"
                       "mesh { " TRIANGLE "; faces = [[0, 1, 2] for i in range(1e6)] }",
                       "");
    cr_assert_float_eq(picture_mean(&picture, RED), 0.5, 1e-5);
}

Test(degenerate, twenty_thousand_instances_at_one_point_look_like_one)
{
    Picture picture =
        render_picture("film { size = 2; samples = 1; precision = \"float\" }; camera { }\n"
                       "sun { direction = [0, 0, -1]; irradiance = pi }\n"
                       "let m = mesh { " TRIANGLE "; faces = [[0, 1, 2] for i in range(100)] }\n"
                       "for (i in range(20000)) { instance { of = m } }",
                       "");
    cr_assert_float_eq(picture_mean(&picture, RED), 0.5, 1e-5);
}

Test(degenerate, coincident_points_instances_and_holes)
{
    expect_mean(
        SKY
        "points { positions = [[1, 1, 1] for i in range(500)]; emission = 0.5; material = black }",
        0.5);
    expect_mean(SKY "let b = box { emission = 0.5; material = black }; for (i in range(500)) { b }",
                0.5);
    expect_mean(SKY "camera { }; mesh { " TRIANGLE "; faces = [[0, 1, 2] for i in range(500)]\n"
                    "  material = diffuse { opacity = 0 } }",
                0.5);
}

/* Each wall adds 1 and loses nothing, so a ray that slipped out at an edge would show. */
Test(degenerate, a_perfect_mirror_box_holds_every_bounce)
{
    const char *box =
        "camera { position = 0; look_at = 1; fov = 90 }\n"
        "for (turn in [[0, 0, 0], [0, 1, 0], [0, 2, 0], [0, 3, 0], [1, 0, 0], [3, 0, 0]]) {\n"
        "  quad { corner = -1; rotate = 90 * turn; emission = 1; material = metal { color = 1 } } "
        "}";
    expect_mean_under("path { bounces = 10000 }", box, 10001);
    expect_mean_under("whitted { bounces = 10000 }", box, 10001);
    expect_mean_under("photon { bounces = 1000; photons = 10 }", box, 1001);
}

Test(degenerate, a_medium_too_thick_to_cross_is_black)
{
    expect_mean_under("path { bounces = 1000 }",
                      "camera { medium = medium { scattering = 1e30 } }; sphere { emission = 1 }",
                      0);
}

Test(degenerate, a_mix_that_doubles_sixty_times_is_stored_once)
{
    expect_mean(SKY "fn both(m) = mix { a = m; b = m; opacity = 0.99 }\n"
                    "fn deep(n) = n == 0 ? metal { color = 1 } : both(deep(n - 1))\n"
                    "camera { }; quad { material = deep(60) }",
                0.5);
}
