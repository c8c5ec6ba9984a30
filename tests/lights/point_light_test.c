/* Point and spot lights, which no ray can hit, so that their samples alone must be right. */
#include "tests/lights/lit_point.h"

static void check_irradiance(const char *text, double expected)
{
    LitPoint lit;
    light_point(&lit, text);
    expect_irradiance(&lit, expected);
    cr_expect(expected == 0 || unoccluded_sample(&lit, seeded_draw(0)).is_delta, "%s", text);
    compiled_free(&lit.compiled);
}

Test(point_light, falls_with_the_cosine_and_the_square_of_the_distance)
{
    check_irradiance("point_light { position = [3, 4, 0]; intensity = 50 }", 2 * 0.8);
    check_irradiance("group { scale = 2; point_light { position = [0, 1, 0] } }", 0.25);
}

Test(point_light, is_not_shadowed_by_the_surface_that_it_sits_on)
{
    check_irradiance("point_light { position = [3, 4, 0]; intensity = 50 }\n"
                     "plane { point = [3, 4, 0]; normal = [1, 2, 3] }",
                     2 * 0.8);
}

Test(point_light, nor_by_a_ceiling_far_from_the_origin)
{
    LitPoint lit;
    light_point(&lit, "point_light { position = [0, 1001, 0] } plane { point = 1001 }");
    lit.context.position = vec3(0, 1000, 0);
    expect_irradiance(&lit, 1);
    compiled_free(&lit.compiled);
}

Test(point_light, a_spot_fades_by_a_smooth_step_in_the_cosine)
{
#define SPOT "spot_light { position = [3, 4, 0]; intensity = 50; "
    double x = (0.8 - cos(M_PI / 4)) / (cos(M_PI / 6) - cos(M_PI / 4));
    check_irradiance(SPOT "angle = 45 }", 1.6);
    check_irradiance(SPOT "angle = 45; blend = 15 }", 1.6 * x * x * (3 - 2 * x));
    check_irradiance(SPOT "angle = 37; blend = 0 }", 1.6);
    check_irradiance(SPOT "angle = 36; blend = 0 }", 0);
    check_irradiance(SPOT "angle = 150; direction = [0, 1, 0] }", 1.6);
}

Test(point_light, a_spot_turns_with_its_group)
{
    check_irradiance("group { rotate = [0, 0, 90]; scale = [-1, 1, 1]\n"
                     "    spot_light { position = [-2, 0, 0]; direction = [1, 0, 0] } }",
                     0.25);
}
