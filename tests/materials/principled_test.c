/* Principled's `specular`, `specular_color` and `thin`, as they are rendered. */
#include "tests/render/readings.h"

#define SHEET                                                                               \
    "fn flat(c) = checker { a = c; b = c }\n"                                               \
    "fn sheet(color, specular = 1, tint = 1, transmission = 0, clearcoat = 0) = quad {\n"   \
    "    material = principled { color = color; roughness = 0; metallic = 0; thin = true\n" \
    "        specular = specular; specular_color = tint; transmission = transmission\n"     \
    "        clearcoat = clearcoat } }\n"

/* Of an index of 1.5: head on, and at Brewster's angle, where only one polarization reflects. */
#define HEAD_ON 0.04
#define AT_BREWSTER (0.5 * (1.25 / 3.25) * (1.25 / 3.25))

Test(principled, specular_scales_the_reflection_and_its_colour_fades_toward_the_rim)
{
    const double rise = (AT_BREWSTER - HEAD_ON) / (1 - HEAD_ON);
    const Reading readings[] = {
        {"at(0, 0); sheet(0, 0.5)", GREY(0.5 * HEAD_ON)},
        {"at(0, 0); sheet(0, flat(0.5), flat([2, 1, 0]))", {HEAD_ON, 0.5 * HEAD_ON, 0}},
        {"at(0, 0); sheet(0, 0.5, 100)", GREY(0.5)},
        {"look([3, 0, 2]); sheet(0, 0.5)", GREY(0.5 * AT_BREWSTER)},
        {"look([3, 0, 2]); sheet(0, 1, [0, 1, 12.5])", {rise, AT_BREWSTER, 0.5 + 0.5 * rise}},
    };
    expect_readings(SHEET "sky", readings, 64);
}

Test(principled, the_base_gets_what_the_strongest_channel_leaves)
{
    const Reading readings[] = {
        {"sky; sheet(1, 1, [10, 5, 0])", {1, 0.8, 0.6}},
        {"sky; sheet(1, 1, [10, 5, 0], 1)", {1, 0.8, 0.6}},
        {"sun { direction = [0, -4, -3]; irradiance = pi }; sheet([1, 0.5, 0], 0)", {0.6, 0.3, 0}},
    };
    expect_readings(SHEET "at(0, 0)", readings, 256);
}

/* The lamp is so small that a ray that was bent would miss it. */
Test(principled, thin_glass_is_one_interface_that_tints_once_and_does_not_bend)
{
    const double passed = 1 - AT_BREWSTER;
    const Reading readings[] = {
        {"sheet([1, 0.5, 0], transmission = 1)", {passed, 0.5 * passed, 0}},
        {"group { scale = [1, 1, -1]; sheet(1, transmission = 1) }", GREY(passed)},
        {"sheet(1, 0, transmission = 1)", GREY(1)},
    };
    expect_readings(SHEET "look([3, 0, 2])\n"
                          "sphere { center = [-3, 0, -2]; radius = 0.01; emission = 1\n"
                          "    material = black }",
                    readings, 256);
}

Test(principled, a_sun_shines_through_thin_glass)
{
    const double passed = 1 - HEAD_ON;
    const Reading readings[] = {
        {"direct; sheet([1, 0.5, 0], transmission = 1)", {passed, 0.5 * passed, 0}},
        {"whitted { bounces = 1 }; sheet(1, transmission = 1)", GREY(passed)},
        {"direct; sheet(1, transmission = flat(0.25))", GREY(0.25 * passed)},
        {"direct; sheet(1, transmission = 1, clearcoat = 1)", GREY(passed * passed)},
        {"direct; sheet(1, 1, [10, 5, 0], 1)", GREY(0.6)},
        {"direct; sheet(1)", GREY(0)},
    };
    expect_readings(SHEET "look([3, 0, -0.5], [0, 0, -1])\n"
                          "sun { direction = [0, 0, -1]; irradiance = pi }\n"
                          "quad { translate = [0, 0, -1]; material = white }",
                    readings, 16);
}
