/* Whitted's tracer, against sums over its lights and against `path`. */
#include "tests/integrators/estimates.h"

#define ONE_SAMPLE "film { size = 8; samples = 1; filter = \"box\"; precision = \"float\" }\n"

/* What a white wall at z = 0 shows at (x, y), under a light of intensity 1. */
static double lit_from(double x, double y, double light_x, double light_y, double height)
{
    return height / pow(hypot(hypot(x - light_x, y - light_y), height), 3) / M_PI;
}

static double under_a_few_lights(double x, double y)
{
    return lit_from(x, y, 1, 0, 1) + 2 * lit_from(x, y, -1, 1, 2) + 3 * lit_from(x, y, 0, 0, 4) +
           (0.5 + 0.8) / M_PI;
}

static double under_a_thousand_lights(double x, double y)
{
    double sum = 0;
    for (int i = 0; i < 1000; i++) {
        sum += lit_from(x, y, cos(i), sin(i), 1 + i / 1000.0);
    }
    return sum;
}

static void expect_every_pixel(size_t frame, double (*radiance)(double x, double y))
{
    Picture picture = read_frame(frame);
    for (int row = 0; row < 8; row++) {
        for (int column = 0; column < 8; column++) {
            double wanted = radiance((column - 3.5) / 4, (3.5 - row) / 4);
            cr_assert_float_eq((double)picture_at(&picture, column, row, RED), wanted,
                               1e-4 * wanted, "frame %zu, pixel (%d, %d)", frame, column, row);
        }
    }
}

Test(whitted, one_sample_of_delta_lights_has_no_noise)
{
    static const char *const scenes[] = {
        "point_light { position = [1, 0, 1] }; point_light { position = [-1, 1, 2]; intensity = 2 "
        "}\n"
        "spot_light { position = [0, 0, 4]; direction = [0, 0, -1]; intensity = 3 }\n"
        "spot_light { position = [0, 0, 4]; direction = [0, 0, 1] }\n"
        "sun { direction = [0, 0, -1]; irradiance = 0.5 }; sun { direction = [3, 0, -4] }",
        "for (i in range(1000)) { point_light { position = [cos(i), sin(i), 1 + i / 1000] } }",
    };
    render_frames(ONE_SAMPLE
                  "whitted { }; look([0, 0, 5], 0, 2); quad { scale = 2; material = white }",
                  scenes);
    expect_every_pixel(1, under_a_few_lights);
    expect_every_pixel(2, under_a_thousand_lights);
}

Test(whitted, sampled_lights_are_right_on_average)
{
    static const char *const scenes[] = {
        "integrate(1); sky",
        "integrate(1); lamp",
        "integrate(1); sun { direction = [1, -2, 0]; angle = 40 }",
        "integrate(1); sky; lamp; sun { }; sun { angle = 20 }; point_light { position = [0, 1, 1] "
        "}",
        "integrate(1); lamp; disk { center = [0, 1.5, 0]; radius = 5; material = glass { thin = "
        "true } }",
    };
    expect_like_path("fn tested(bounces) { tiny(32); whitted { bounces = bounces } }\n"
                     "look([0, 1, 0], 0, 2); plane { }\n"
                     "let lamp = sphere { center = [1, 3, 0]; emission = 4; material = black }",
                     scenes);
}

Test(whitted, its_noise_is_the_same_in_every_frame)
{
    static const char *const scenes[] = {"", ""};
    render_frames(ONE_SAMPLE "whitted { }; sky; plane { point = -1 }; sphere { }\n"
                             "sphere { center = 3; emission = 9 }",
                  scenes);
    Picture first = read_frame(1);
    Picture second = read_frame(2);
    cr_expect_gt(picture_mean(&first, RED), 0);
    cr_expect(pictures_equal(&first, &second));
}

Test(whitted, delta_surfaces_look_as_they_do_to_path)
{
    static const char *const scenes[] = {
        "integrate(); ball(metal { color = tint })",
        "integrate(); ball(metal { eta = [0.14, 0.37, 1.44]; k = [3.98, 2.39, 1.6] })",
        "integrate(); ball(glass { color = tint })",
        "integrate(); ball(glass { color = tint; thin = true })",
        "integrate(); ball(plastic { color = 0; roughness = 0; ior = 2.5 })",
        "integrate(); ball(principled { color = tint; roughness = 0; metallic = 0.3; transmission "
        "= 1\n"
        "    clearcoat = 1 })",
        "integrate(); ball(mix { a = glass { }; b = metal { color = tint } })",
        "integrate(); ball(glass { }); sphere { radius = 0.7; material = glass { ior = 1.1; color "
        "= tint } }",
        "integrate(); ball(glass { priority = 1 }); sphere { center = 0.4; material = glass { ior "
        "= 2 } }",
        "integrate(); ball(glass { }); sphere { radius = 0.9; material = invisible { }\n"
        "    medium = medium { absorption = tint } }",
    };
    expect_like_path(
        "fn tested(bounces) { tiny(8); whitted { bounces = bounces } }\n"
        "let tint = [0.9, 0.6, 0.4]; at(0.3, -0.5)\n"
        "sky; sphere { center = [0, 3, -4]; radius = 2.5; emission = 3; material = black }\n"
        "fn ball(material) { sphere { material = material } }",
        scenes);
}

Test(whitted, known_values)
{
    const double pane = 0.96 / 1.04;
    const Reading readings[] = {
        {"whitted { ambient = [0.2, 0.4, 0.8] }; quad { }; sun { direction = [0, 0, 1] }",
         {0.1, 0.2, 0.4}},
        {"whitted { ambient = 1 }; quad { material = metal { } }; sun { }", GREY(0)},
        {"whitted { bounces = 0 }; quad { emission = 2 }; lit", GREY(2)},
        {"whitted { bounces = 1 }; quad { emission = 2 }; lit", GREY(2.5)},
        {"whitted { bounces = 0 }; quad { material = metal { } }; sky", GREY(0)},
        {"whitted { bounces = 1 }; quad { material = metal { } }; sky", GREY(0.9)},
        {"whitted { bounces = 1 }; box { material = glass { } }; sky", GREY(0.04)},
        {"whitted { }; box { material = glass { } }; backlight", GREY(pane)},
        {"whitted { bounces = 2 }; backlight\n"
         "box { material = glass { }; medium = medium { absorption = [0, 0.5, 1] } }",
         {0.9216, 0.9216 * exp(-1), 0.9216 * exp(-2)}},
    };
    expect_readings(
        "at(0, 0); let lit = sun { direction = [0, 0, -1]; irradiance = pi }\n"
        "let backlight = quad { translate = [0, 0, -2]; emission = 1; material = black }",
        readings, 1);
}

/* Glass loses nothing, so under a uniform sky only the branches that are cut off are missing. */
Test(whitted, a_deep_tree_of_glass_ends_and_keeps_its_light)
{
    Picture picture =
        render_picture(ONE_SAMPLE "whitted { bounces = 64 }; environment { }; camera { fov = 15 }\n"
                                  "for (i in range(6)) { sphere { radius = 1 - i / 8\n"
                                  "    material = glass { ior = 1.5 - i % 2 / 2 } } }",
                       "");
    cr_expect_leq(picture_mean(&picture, RED), 1.0001);
    cr_expect_geq(picture_mean(&picture, RED), 0.98);
}
