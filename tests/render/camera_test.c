/* Cameras, the pixel filter and the clamp. */
#include "tests/render/pngs.h"
#include "tests/render/readings.h"

/* A wall at z = 0, from -10 to 10, whose colour tells the place. */
#define WALL                                                                       \
    UV_TEXTURE "film { size = [8, 4]; filter = \"box\"; precision = \"float\" }\n" \
               "quad { scale = 10; emission = uv }\n"

TestSuite(camera, .init = write_uv_png);

/* The centre of the top left pixel, and the step to the next. */
static void expect_view_of_wall(const Picture *picture, double x, double y, double dx, double dy)
{
    double worst = 0;
    for (int row = 0; row < picture->height; row++) {
        for (int column = 0; column < picture->width; column++) {
            double seen_x = 20 * (double)picture_at(picture, column, row, RED) - 10;
            double seen_y = 20 * (double)picture_at(picture, column, row, GREEN) - 10;
            worst = fmax(worst, hypot(seen_x - x - column * dx, seen_y - y - row * dy));
        }
    }
    cr_expect_lt(worst, 0.01, "the view from (%g, %g) is off by %g", x, y, worst);
}

Test(camera, projections_and_poses)
{
    scratch_write(
        "views.scn",
        WALL "if (frame == 1) { camera { position = [1, 0, 2]; look_at = [1, 0, 0]; fov = 90 } }\n"
             "if (frame == 2) { camera { projection = \"orthographic\"; up = [0, -1, 0] } }\n"
             "if (frame == 3) { camera { intrinsics = [5, 10, 1.5, 0.5] } }\n"
             "if (frame == 4) { camera { fov = 90\n"
             "    matrix = [-1, 0, 0, 1,  0, -1, 0, 2,  0, 0, 1, 2,  0, 0, 0, 1] } }\n"
             "if (frame == 5) { group { translate = [0, 3, -3]; camera { fov = 90 } } }\n"
             "if (frame == 6) { camera { position = [0, 0, 2]; fov = 90; aperture = 1 } }");
    expect_success(run_render("views.scn -f 1-6 -s 256 -o '##.exr'"));
    static const double views[][4] = {{-2.5, 1.5, 1, -1}, {1.75, -0.75, -0.5, 0.5},
                                      {-1, 0, 1, -0.5},   {4.5, 0.5, -1, 1},
                                      {-3.5, 4.5, 1, -1}, {-3.5, 1.5, 1, -1}};
    for (size_t i = 0; i < COUNT_OF(views); i++) {
        Picture picture = read_frame(i + 1);
        expect_view_of_wall(&picture, views[i][0], views[i][1], views[i][2], views[i][3]);
    }
}

Test(camera, intrinsics_keep_their_view_at_another_size)
{
    Picture picture =
        render_picture(WALL "camera { intrinsics = [5, 10, 1.5, 0.5] }", "--size 16x8 -s 256");
    expect_view_of_wall(&picture, -1.25, 0.125, 0.5, -0.25);
}

Test(camera, from_a_gltf_file)
{
    scratch_write(
        "shot.gltf",
        "{\"asset\": {\"version\": \"2.0\"}, \"scenes\": [{\"nodes\": [0, 1]}], \"nodes\": ["
        "{\"camera\": 0}, {\"translation\": [1, 0, 0], \"children\": [2]},"
        "{\"camera\": 1, \"translation\": [0, 2, 2], \"rotation\": [0, 0, 1, 0]}], \"cameras\": ["
        "{\"type\": \"perspective\", \"perspective\": {\"yfov\": 1, \"znear\": 1}},"
        "{\"name\": \"wide\", \"type\": \"perspective\","
        " \"perspective\": {\"yfov\": 1.570796, \"aspectRatio\": 3, \"znear\": 1}}]}");
    Picture picture =
        render_picture(WALL "camera { file = \"shot.gltf\"; name = \"wide\" }", "-s 256");
    expect_view_of_wall(&picture, 4.5, 0.5, -1, 1);
}

/* The red sheet is at a depth of 2, and fills the view. A sphere of radius `near` would leave its
 * corners showing. */
Test(camera, near_clips_at_a_plane)
{
    scratch_write("shot.gltf",
                  "{\"asset\": {\"version\": \"2.0\"}, \"nodes\": [{\"camera\": 0, "
                  "\"translation\": [0, 0, 2]}], \"cameras\": [{\"type\": \"perspective\", "
                  "\"perspective\": {\"yfov\": 1, \"znear\": 2.01}}]}");
    const Reading readings[] = {
        {"camera { position = [0, 0, 2]; fov = 90; near = 1.99 }", {1, 0, 0}},
        {"camera { position = [0, 0, 2]; fov = 90; near = 2.01 }", GREY(1)},
        {"camera { position = [0, 0, 2]; aperture = 1; near = 1.99 }", {1, 0, 0}},
        {"camera { position = [0, 0, 2]; aperture = 1; near = 2.01 }", GREY(1)},
        {"camera { position = [0, 0, 2]; projection = \"orthographic\"; near = 2.01 }", GREY(1)},
        {"group { scale = 2; camera { position = [0, 0, 1]; near = 1.01 } }", GREY(1)},
        {"camera { file = \"shot.gltf\" }", GREY(1)},
        {"camera { file = \"shot.gltf\"; near = 0 }", {1, 0, 0}},
    };
    expect_readings("sky; quad { scale = 9; emission = [1, 0, 0]; material = black }", readings, 4);
}

/* Rays start at z = 2. Within glass, radiance is 1.5^2 times what crosses the surface, which
 * reflects 0.04. */
Test(camera, what_is_nearer_than_near_is_still_there_for_other_rays)
{
    const Reading readings[] = {
        {"quad { material = metal { color = 1 } }; lamp(3, 180)", GREY(1)},
        {"quad { material = white }; quad { translate = [0, 0, 3]; material = black }\n"
         "sun { direction = [0, 0, -1] }",
         GREY(0)},
        {"lamp(-1); box { slab(); material = invisible { }; medium = medium { absorption = 0.5 } }",
         GREY(exp(-1))},
        {"lamp(-1); box { slab(); material = glass { } }", GREY(2.25 * 0.96 / (1 - 0.04 * 0.04))},
    };
    expect_readings("camera { projection = \"orthographic\"; height = 0.1; near = 3 }\n"
                    "fn slab() { min = [-1, -1, 0]; max = [1, 1, 4] }\n"
                    "fn lamp(z, turn = 0) = quad { emission = 1; material = black\n"
                    "    rotate = [turn, 0, 0]; translate = [0, 0, z] }",
                    readings, 256);
}

Test(camera, a_panorama_clips_at_a_sphere)
{
    const Reading readings[] = {{"all_around(1.99)", GREY(0)}, {"all_around(2.01)", GREY(1)}};
    expect_readings("sky; sphere { radius = 2; material = black }\n"
                    "fn all_around(near) = camera { projection = \"equirectangular\"\n"
                    "    position = 0; near = near }",
                    readings, 4);
}

Test(camera, a_panorama_gives_back_the_environment)
{
    Picture picture =
        render_picture(UV_TEXTURE "film { size = [8, 8]; filter = \"box\"; samples = 256 }\n"
                                  "camera { projection = \"equirectangular\" }\n"
                                  "environment { color = uv }",
                       "");
    expect_view_of_wall(&picture, -8.75, 8.75, 2.5, -2.5);
}

/* A disk fills its share of the circle of confusion. */
Test(camera, a_lens_blurs_what_is_out_of_focus)
{
    const Reading readings[] = {
        {"camera { fov = 0.001; aperture = 0.5 }", GREY(1)},
        {"camera { fov = 0.001; aperture = 0.5; focus = 2.5 }", GREY(0.25)},
        {"camera { fov = 0.001; aperture = 1; look_at = [0, 0, -5] }", GREY(0.25)},
    };
    expect_readings("disk { normal = [0, 0, 1]; radius = 0.25; emission = 1 }", readings, 256);
}

Test(camera, the_default_frames_all_that_is_finite)
{
    Picture picture = render_picture(
        "film { size = [40, 20]; filter = \"box\"; samples = 16 } path { bounces = 0 }\n"
        "box { min = [100, 5, -30]; max = [104, 9, -27]; emission = 1 } plane { point = -50 }",
        "");
    for (int y = 0; y < 20; y++) {
        for (int x = 0; x < 40; x++) {
            float expected = x >= 11 && x < 29 && y >= 1 && y < 19 ? 1.0f : 0.0f;
            cr_assert_float_eq(picture_at(&picture, x, y, RED), expected, 0.07f, "%d, %d", x, y);
        }
    }
}

/* The share of the filter that lies more than `offset` pixels to one side. */
static double gaussian_tail(double offset)
{
    enum { STEPS = 3000 };
    double tail = 0;
    double all = 0;
    for (int i = 0; i < STEPS; i++) {
        double x = 3 * (i + 0.5) / STEPS - 1.5;
        double strip = exp(-2 * x * x) * erf(sqrt(2 * (2.25 - x * x)));
        tail += x > offset ? strip : 0;
        all += strip;
    }
    return tail / all;
}

Test(camera, the_gaussian_filter_spreads_an_edge)
{
    Picture picture = render_picture("film { size = [6, 1]; samples = 16384 }\n"
                                     "camera { projection = \"orthographic\"; height = 1 }\n"
                                     "quad { scale = 9; translate = [9.25, 0, 0]; emission = 1 }",
                                     "");
    for (int x = 0; x < 6; x++) {
        double share = gaussian_tail(2.75 - x);
        cr_expect_leq(fabs((double)picture_at(&picture, x, 0, RED) - share),
                      5 * sqrt(share * (1 - share) / 16384), "pixel %d", x);
    }
}

Test(camera, the_clamp_dims_bright_samples_and_keeps_their_hue)
{
    const Reading readings[] = {
        {"quad { emission = [8, 4, 1] }", {2, 1, 0.25}},
        {"quad { emission = [2, 1.5, 1] }", {2, 1.5, 1}},
        {"quad { emission = 8; material = diffuse { opacity = 0.5 } }", GREY(1)},
    };
    expect_readings("at(0, 0); path { clamp = 2 }", readings, 2048);
}
