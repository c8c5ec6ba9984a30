/* Solids within solids, and media. */
#include "tests/render/readings.h"

#define SLABS                                                                                \
    "fn slab(low, high, m, fill = medium { }) =\n"                                           \
    "    box { min = [-40, -40, low]; max = [40, 40, high]; material = m; medium = fill }\n" \
    "fn screen(z) = quad { translate = [0, 0, z]; emission = 1; material = black }\n"        \
    "fn ink(absorption) = medium { absorption = absorption }\n"                              \
    "let air = invisible { }\n"

static double reflectance(double a, double b)
{
    return pow((a - b) / (a + b), 2);
}

/* Head on, through all the boundaries of a stack, these add up to 1 / transmittance - 1. */
static double reflectance_odds(double a, double b)
{
    return reflectance(a, b) / (1 - reflectance(a, b));
}

Test(volume, an_index_is_relative_to_what_is_beyond)
{
    const Reading readings[] = {
        {"slab(0, 2, glass { ior = 2 }); slab(-1, 1, glass { ior = 3 })",
         GREY(1 / (1 + reflectance_odds(1, 2) + reflectance_odds(2, 3) + reflectance_odds(3, 1)))},
        {"slab(-1, 2, glass { ior = 2 }); slab(0, 1, glass { ior = 3 })",
         GREY(1 / (1 + 2 * reflectance_odds(1, 2) + 2 * reflectance_odds(2, 3)))},
        {"slab(-1, 2, glass { ior = 2; priority = 1 }); slab(0, 1, glass { ior = 4 })",
         GREY(1 / (1 + 2 * reflectance_odds(1, 2)))},
        {"slab(-1, 2, glass { ior = 2 }); slab(0, 1, glass { ior = 1; priority = 1 })",
         GREY(1 / (1 + 4 * reflectance_odds(1, 2)))},
        {"slab(0, 2, glass { ior = 2 }); slab(-1, 1, glass { ior = 2 })",
         GREY(1 / (1 + 2 * reflectance_odds(1, 2)))},
        {"slab(0, 6, glass { ior = 2 })", GREY(4 * (1 - reflectance(1, 2)) / (1 - 1.0 / 81))},
        {"slab(-3, 1, glass { ior = 2 })", GREY((1 - reflectance(1, 2)) / 4)},
    };
    expect_readings(SLABS "at(0, 0); screen(-2); path { bounces = 100 }", readings, 2048);
}

Test(volume, the_higher_priority_or_the_later_entered_owns_an_overlap)
{
    const Reading readings[] = {
        {"pair(1, 0)", {exp(-1), exp(-0.5), 1}},
        {"pair(0, 1)", {exp(-0.5), exp(-1), 1}},
        {"pair(0, 0)", {exp(-0.5), exp(-1), 1}},
        {"instance { of = stored(pair(0, 0)); scale = [1, 1, -1] }", {exp(-1), exp(-0.5), 1}},
        {"for (i in range(1, 7)) {\n"
         "    instance { of = slab(-1, 1, glass { ior = 1; priority = -i }, ink(i))\n"
         "               scale = 1 - i / 10 } }",
         GREY(exp(-1.8))},
        {"slab(-1, 2, air, ink(0.5)); box { min = -0.5; max = 0.5; material = glass { ior = 1 } }",
         GREY(exp(-1))},
        {"slab(-1, 2, glass { ior = 1 }); slab(0, 1, air, ink(0.5))", GREY(exp(-0.5))},
    };
    expect_readings(SLABS "at(0, 0); screen(-3)\n"
                          "fn pair(a, b) = [\n"
                          "    slab(0, 2, glass { ior = 1; priority = a }, ink([0.5, 0, 0])),\n"
                          "    slab(-1, 1, glass { ior = 1; priority = b }, ink([0, 0.5, 0]))]",
                    readings, 1024);
}

Test(volume, beers_law_wherever_the_camera_stands)
{
    const Reading readings[] = {
        {"at(0, 0); slab(0, 2, air, ink([0, 0.5, 1]))", {1, exp(-1), exp(-2)}},
        {"at(0, 0); slab(0, 2, air, medium { scattering = [0, 0.2, 0.5]; absorption = 0.1 })",
         {exp(-0.2), exp(-0.6), exp(-1.2)}},
        {"at(0, 0); sphere { scale = [1, 1, -0.25]; material = air; medium = ink(1) }",
         GREY(exp(-0.5))},
        {"at(0, 0); slab(0, 9, air, ink(0.1))", GREY(exp(-0.5))},
        {"at(0, 0); slab(4, 6, air, ink([1, 0, 0])); slab(0, 9, air, ink([0, 0.1, 0]))",
         {exp(-1), exp(-0.4), 1}},
        {"at(0, 0); plane { point = [0, 1, 0]; material = glass { }; medium = ink(0.1) }",
         GREY(exp(-0.7))},
        {"camera { fov = 0.01; medium = ink(0.1) }", GREY(exp(-0.7))},
        {"camera { fov = 0.01; medium = ink(0.1) } slab(0, 2, air)", GREY(exp(-0.5))},
        {"at(0, 0); group { medium = ink(1); group { medium = ink(0.25); material = air\n"
         "    sphere { } sphere { center = [0, 0, 3]; medium = ink([0, 0, 0.5]) } } }",
         {exp(-0.5), exp(-0.5), exp(-1.5)}},
    };
    expect_readings(SLABS "screen(-2); path { bounces = 0 }", readings, 512);
}

Test(volume, shadow_rays_are_attenuated)
{
    const Reading readings[] = {
        {"sun { direction = [0, -3, -4]; irradiance = pi } slab(1, 3, air, ink(0.4))",
         GREY(0.8 * exp(-1))},
        {"bulb; slab(1, 3, air, ink(1))", GREY(exp(-1))},
        {"bulb; slab(-1, 1, air, ink(1))", GREY(exp(-1.5))},
        {"bulb; slab(1, 1.5, glass { thin = true; ior = 1 }, ink(1))", GREY(exp(-0.5))},
        {"bulb; slab(-1, 3, glass { }, ink(1))", GREY(exp(-2.5))},
    };
    expect_readings(SLABS "direct; look([0, 0, 0.5]); quad { material = white }\n"
                          "let bulb = point_light { position = [0, 0, 2]; intensity = 4 * pi }",
                    readings, 16);
}

/* Along the Z axis from z = 2 down to -2, lit from [0, 1, 0], with an absorption of 0.1. */
static double single_scattering(double scattering, double g)
{
    enum { STEPS = 4000 };
    double sum = 0;
    for (int i = 0; i < STEPS; i++) {
        double depth = 4 * (i + 0.5) / STEPS;
        double distance = hypot(2 - depth, 1);
        double cosine = (2 - depth) / distance;
        double phase = (1 - g * g) / (4 * M_PI * pow(1 + g * g - 2 * g * cosine, 1.5));
        double fade = exp(-(scattering + 0.1) * (depth + distance));
        sum += scattering * phase * fade / (distance * distance) * 4 / STEPS;
    }
    return sum;
}

/* No box bounds a plane, so a ray that leaves the scene's bounds may still meet one. */
Test(volume, a_plane_beyond_the_last_boundary_is_seen_and_casts_shadows)
{
    const Reading readings[] = {
        {"at(0, 0); sky; smoke", GREY(exp(-1))},
        {"at(0, 0); sky; smoke; sheet(-9)", GREY(0)},
        {"at(0, 0); sky; smoke; sheet(9)", GREY(exp(-1))},
        {"at(0, 0); sky; smoke; for (i in range(100)) { sheet(i == 50 ? -9 : 9 + i) }", GREY(0)},
        {"at(0, 0); smoke; lit_floor", GREY(exp(-2))},
        {"at(0, 0); smoke; lit_floor; sheet(9)", GREY(0)},
        {"at(0, 0); smoke; lit_floor; sheet(-9)", GREY(exp(-2))},
    };
    expect_readings(SLABS
                    "direct; let smoke = slab(0, 1, air, ink(1))\n"
                    "fn sheet(z) = plane { normal = [0, 0, 1]; translate = [0, 0, z]\n"
                    "    material = black }\n"
                    "let lit_floor = group { sun { direction = [0, 0, -1]; irradiance = pi }\n"
                    "    quad { translate = [0, 0, -1]; material = white } }",
                    readings, 1024);
}

Test(volume, single_scattering_is_its_integral)
{
#define SCATTERED(g)                                                                    \
    {                                                                                   \
        single_scattering(0.1, g), single_scattering(0.3, g), single_scattering(0.9, g) \
    }
    const Reading readings[] = {
        {"at(0, 0); slab(-2, 2, air, fog(0.6)); bulb", SCATTERED(0.6)},
        {"look([0, 0, 2]); slab(-2, 3, air, fog(-0.4)); bulb", SCATTERED(-0.4)},
        {"camera { position = [0, 0, 2]; fov = 0.01; medium = fog(0) }\n"
         "quad { translate = [0, 0, -2]; material = black }\n"
         "sphere { center = [0, 1, 0]; radius = 1e-3; emission = 1e6 / pi }",
         SCATTERED(0)},
    };
    expect_readings(SLABS "direct; let bulb = point_light { position = [0, 1, 0] }\n"
                          "fn fog(g) = medium { absorption = 0.1; scattering = [0.1, 0.3, 0.9]\n"
                          "    anisotropy = g }",
                    readings, 1024);
}

/* In a white furnace, whatever absorbs nothing vanishes. In a solid the radiance is ior^2 as great.
 */
Test(volume, the_white_furnace)
{
    const Reading readings[] = {
        {"sky; at(0, 0); sphere { material = air; medium = milk }", GREY(1)},
        {"sky; at(0, 0); sphere { material = glass { }; medium = milk }", GREY(1)},
        {"sky; look([0, 0, 0.5]); sphere { material = glass { }; medium = milk }", GREY(2.25)},
        {"sky; at(0, 0); sphere { material = air; medium = milk }\n"
         "sphere { radius = 0.5; emission = 1; material = black }",
         GREY(1)},
        {"sky; at(0, 0.3); sphere { material = glass { ior = 1.33; roughness = 0.3 } }\n"
         "box { scale = 0.7; material = glass { priority = 1 } }",
         GREY(1)},
        {"sky; at(0, 0.3); sphere { material = glass { ior = 1.8 } }\n"
         "sphere { radius = 0.5; material = plastic { color = 1; ior = 1.3 } }",
         GREY(1)},
    };
    expect_readings(SLABS "path { bounces = 1000 }\n"
                          "let milk = medium { scattering = [0.5, 1, 2]; anisotropy = 0.3 }",
                    readings, 1024);
}

/* A path may enter such a solid by one kind of surface and leave by another. */
Test(volume, a_solid_with_holes_or_two_indices_makes_no_light)
{
    const Reading readings[] = {
        {"sphere { material = glass { opacity = 0.5 } }", GREY(1)},
        {"sphere { material = glass { opacity = 0.5; roughness = 0.4 } }", GREY(1)},
        {"sphere { material = principled { color = 1; transmission = 1; opacity = 0.5 } }",
         GREY(1)},
        {"sphere { material = mix { a = glass { }; b = invisible { } } }", GREY(1)},
        {"sphere { material = mix { a = glass { }; b = glass { thin = true } } }", GREY(1)},
        {"sphere { material = mix { a = glass { ior = 1.2 }; b = glass { ior = 2 } } }", GREY(1)},
    };
    expect_readings("sky; at(0, 0.3); path { bounces = 100 }", readings, 256);
}

Test(volume, a_medium_begins_and_ends_at_the_holes_in_its_boundary_too)
{
    const Reading readings[] = {
        {"slab(0, 1, diffuse { opacity = 0 }, ink(1))", GREY(exp(-1))},
        {"slab(0, 1, glass { ior = 1; opacity = 0.5 }, ink(1))", GREY(exp(-1))},
        {"slab(0, 1, mix { a = diffuse { color = 0; opacity = 0.4 }; b = air }, ink(1))",
         GREY(0.8 * 0.8 * exp(-1))},
    };
    expect_readings(SLABS "at(0, 0); screen(-2)", readings, 1024);
}
