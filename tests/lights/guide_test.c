/* The light guide. Without it, each of these readings would be far too noisy to pass. */
#include <float.h>
#include <stb_image_write.h>

#include "tests/command/layers.h"
#include "tests/integrators/estimates.h"

/* `cellar` is a black room whose ceiling is 2 high, with a white speck in the middle of its floor.
 * `ring` is a ceiling with a round hole, and `slots` one with square holes along X. */
#define CELLAR                                                                                \
    "fn strip(x0, x1, z0, z1) = quad { corner = [x0, 2, z0]; u = [x1 - x0, 0, 0]\n"           \
    "    v = [0, 0, z1 - z0] }\n"                                                             \
    "fn ring(r) = mesh { positions = flatten([[[0, 2, 0] + s * [cos(i * pi / 64), 0,\n"       \
    "    sin(i * pi / 64)] for s in [r, 9]] for i in range(129)])\n"                          \
    "    faces = flatten([[2 * i + [0, 1, 3], 2 * i + [0, 3, 2]] for i in range(128)]) }\n"   \
    "fn slots(xs) = group { strip(-9, 9, -9, -0.1); strip(-9, 9, 0.1, 9)\n"                   \
    "    let ends = concat([-9], flatten([x + [-0.1, 0.1] for x in xs]), [9])\n"              \
    "    for (i in range(0, len(ends), 2)) { strip(ends[i], ends[i + 1], -0.1, 0.1) } }\n"    \
    "fn cellar(ceiling, turn = 0) = group { material = black; rotate = [turn, 2 * turn, 0]\n" \
    "    ceiling; look([0, 1, 0]); disk { radius = 0.01; material = white }\n"                \
    "    cylinder { from = [0, -1, 0]; to = [0, 2.01, 0]; radius = 5; capped = false }\n"     \
    "    disk { center = [0, -0.5, 0]; radius = 6 } }\n"                                      \
    "fn pane(stuff) = box { min = [-1, 2.02, -1]; max = [1, 2.03, 1]; material = stuff }\n"   \
    "let day = environment { color = 100 }\n"

/* The view factors of a round hole of radius 0.1 overhead, and of a square one that is 0.2 wide. */
static const double ROUND = 0.01 / 4.01;

static double square_hole(double x)
{
    double sum = 0;
    for (int i = 0; i < 400; i++) {
        int row = i / 20;
        sum += 4 / pow(4 + pow(x + 0.01 * (i % 20 - 9.5), 2) + pow(0.01 * (row - 9.5), 2), 2);
    }
    return sum * 1e-4 / M_PI;
}

Test(light_guide, finds_openings_of_any_shape_and_number)
{
    const float texels[] = {1, 1, 1, 1, 2, 2, 2, 2, 0, 0, 0, 0, 0, 0, 0, 0};
    cr_assert(stbi_write_hdr(scratch_path("map.hdr"), 4, 4, 1, texels));
    double three = square_hole(-1.5) + square_hole(0) + square_hole(1);
    Reading readings[] = {
        {"day; cellar(ring(0.1))", GREY(100 * ROUND)},
        {"day; cellar(slots([1]), turn = 25)", GREY(100 * square_hole(1))},
        {"day; cellar(slots([-1.5, 0, 1]))", GREY(100 * three)},
        {"environment { color = image { file = \"map.hdr\" } }; cellar(ring(0.1))", GREY(ROUND)},
        {"day; sun { irradiance = pi }; cellar(ring(0.1))", GREY(1 + 100 * ROUND)},
        {"day; photon { photons = 100; bounces = 1 }; cellar(ring(0.1))", GREY(100 * ROUND)},
    };
    expect_readings(CELLAR, readings, 256);
}

/* A pane passes (1 - R) / (1 + R), with an R of 4%. */
Test(light_guide, finds_glazed_openings)
{
    double passed = 100 * ROUND * 0.96 / 1.04;
    Reading readings[] = {
        {"day; cellar(ring(0.1)); disk { center = [0, 2.1, 0]; material = glass { thin = true } }",
         GREY(passed)},
        {"day; cellar(ring(0.1)); pane(glass { })", GREY(passed)},
    };
    expect_readings(CELLAR, readings, 2048);
}

/* Through the hole the speck sees a sunlit screen, and through that a sky that is nearly black. So
 * small a film's survey finds that for about two seeds in three, and the others keep 15% of noise.
 */
Test(light_guide, often_finds_what_is_lit_outside_an_opening)
{
    enum { FRAMES = 10 };
    scratch_write("screen.scn", VOCABULARY CELLAR
                  "film { size = 8; samples = 512; filter = \"box\"; precision = \"float\" }\n"
                  "environment { color = 1e-3 }; cellar(slots([1]))\n"
                  "sun { direction = [1, -1, 0]; irradiance = 100 * pi * sqrt(2) }\n"
                  "quad { corner = [2, 2.1, -1]; u = [0, 4, 0]; v = [0, 0, 2]\n"
                  "    material = diffuse { color = 1; opacity = 0.5 } }");
    expect_success(run_render("screen.scn -f 1-%d -o '##.exr'", FRAMES));
    double expected = 50 * square_hole(1);
    int guided = 0;
    for (size_t frame = 1; frame <= FRAMES; frame++) {
        Picture picture = read_frame(frame);
        double noise = standard_error(&picture, GREEN);
        if (noise < 0.02 * expected) {
            cr_expect_float_eq(picture_mean(&picture, GREEN), expected, 5 * noise);
            guided++;
        }
    }
    cr_expect_geq(guided, 3);
}

Test(light_guide, spends_no_samples_on_hidden_lights)
{
    Reading readings[] = {
        {"cellar(strip(-9, 9, -9, 9)); point_light { position = [0, 1.5, 0]; intensity = 2.25 }\n"
         "for (x in range(-3, 4)) { sphere { center = [x, 3, 0]; radius = 0.1; emission = 1e5 } }",
         GREY(1 / M_PI)},
        {"cellar(strip(-9, 9, -9, 9)); sun { irradiance = 1000 }\n"
         "for (y in [1.5, 2.5]) { point_light { position = [0, y, 0]; intensity = 2.25 } }",
         GREY(1 / M_PI)},
    };
    expect_readings(CELLAR, readings, 3);
}

Test(light_guide, far_lamps_add_their_light_but_little_noise)
{
    double expected = 1;
    for (int i = 0; i < 400; i++) {
        int row = i / 20;
        expected += pow(pow(10 + 2 * (i % 20), 2) + pow(2 * row - 20, 2) + 1, -1.5);
    }
    Picture picture = render_picture(
        VOCABULARY "film { size = 16; samples = 16; precision = \"float\" }\n"
                   "look([0, 0.5, 0]); direct; plane { material = white }\n"
                   "fn lamp(x, z) = point_light { position = [x, 1, z]; intensity = pi }\n"
                   "lamp(0, 0)\n"
                   "for (i in range(400)) { lamp(10 + 2 * (i % 20), 2 * floor(i / 20) - 20) }",
        "");
    cr_expect_gt(expected, 1.01);
    cr_expect_float_eq(picture_mean(&picture, RED), expected, 1e-3);
    cr_expect_lt(16 * standard_error(&picture, RED), 0.005);
}

/* A grey room under a hole that is 0.2 wide. The camera sees a spot in the shade of a ball. */
#define ROOM                                                                                       \
    CELLAR "film { size = 8; samples = 256; filter = \"box\"; precision = \"float\" }\n"           \
           "look([0, 1.2, 1.8], [-0.7, 0, 0])\n"                                                   \
           "slots([0.5]); disk { radius = 3 }\n"                                                   \
           "cylinder { from = [0, -1, 0]; to = [0, 2.01, 0]; radius = 2; capped = false }\n"       \
           "sphere { center = [-0.4, 0.3, 0]; radius = 0.3; material = plastic { roughness = 0.5 " \
           "} }\n"                                                                                 \
           "for (x in [-1, 1]) { point_light { position = [x, 1, 0]; intensity = 0.03 } }\n"

static Estimate estimate_of_frame(size_t frame)
{
    Picture picture = read_frame(frame);
    return (Estimate){picture_mean(&picture, RED), standard_error(&picture, RED)};
}

/* A glowing panel in the hole gives the same light as the sky, and so does a pane that bends none.
 */
Test(light_guide, a_room_is_as_bright_as_under_a_panel)
{
    static const char *const scenes[] = {
        "group { strip(0.4, 0.6, -0.1, 0.1); emission = 100; material = black }",
        "day",
        "day; pane(glass { ior = 1.0001 })",
    };
    render_frames(ROOM, scenes);
    for (size_t i = 1; i < COUNT_OF(scenes); i++) {
        expect_estimate(estimate_of_frame(i + 1), estimate_of_frame(1), scenes[i]);
    }
}

/* Light that only the guide can find so evenly shows that it is in use. */
Test(light_guide, is_the_same_however_the_render_is_cut_up)
{
    scratch_write("a.scn", VOCABULARY CELLAR
                  "film { size = 16; samples = 8; precision = \"float\"; aovs = [\"direct\"] }\n"
                  "day; cellar(slots([0, 1])); sun { }\n"
                  "for (x in range(4)) { point_light { position = [x - 1.5, x + 0.5, 1] } }");
    expect_success(run_render("a.scn -f 2 -j 1 -o whole.exr"));
    Picture whole = read_picture("whole.exr");
    cr_expect_lt(16 * standard_error(&whole, RED), 0.15 * picture_mean(&whole, RED));
    Picture direct = read_layer("whole.exr", "direct");
    cr_expect_float_eq(picture_mean(&direct, RED), picture_mean(&whole, RED), 1e-5);

    expect_success(run_render("a.scn -f 1-2 -j 3 -o 'frame#.exr'"));
    cr_expect(scratch_files_equal("frame2.exr", "whole.exr"));

    expect_success(run_render("a.scn -f 2 --crop 9,3,2,5 -o crop.exr"));
    expect_same_layers("crop.exr", "whole.exr", 0);

    expect_success(run_render("a.scn -f 2 -s 3 --keep-checkpoint -o resumed.exr"));
    Run run = expect_success(run_render("a.scn -f 2 --resume -o resumed.exr"));
    cr_expect(contains(run.err, "at 3 of 8 samples"), "%s", run.err);
    cr_expect(scratch_files_equal("resumed.exr", "whole.exr"));

    expect_success(run_shell("for i in 1 2; do render a.scn -f 2 --shard $i/2 -o $i.exr; done"));
    expect_success(run_render("--merge -o merged.exr 1.exr 2.exr"));
    expect_same_layers("merged.exr", "whole.exr", 4 * FLT_EPSILON);
}
