/* Emission that leaves both sides of a shape. */
#include "tests/render/readings.h"

Test(two_sided, is_the_shapes_own_or_that_of_the_nearest_group)
{
    const Reading readings[] = {
        {"quad { glow() }", GREY(0)},
        {"quad { glow(); two_sided = true }", GREY(2)},
        {"quad { glow(); two_sided = true; rotate = [180, 0, 0] }", GREY(2)},
        {"group { two_sided = true; group { quad { glow() } } }", GREY(2)},
        {"group { two_sided = true; quad { glow(); two_sided = false } }", GREY(0)},
        {"group { two_sided = true; group { two_sided = false; quad { glow() } } }", GREY(0)},
        {"instance { of = lamp; translate = [9, 0, 0] } instance { of = lamp; two_sided = true }",
         GREY(2)},
        {"instance { of = lamp; translate = [9, 0, 0]; two_sided = true } instance { of = lamp }",
         GREY(0)},
    };
    expect_readings("look([0, 0, -5]); fn glow() { emission = 2; material = black }\n"
                    "let lamp = stored(quad { glow() })",
                    readings, 4);
}

/* A disk as high as its radius has a form factor of 1/2, and a sphere twice as high 1/4. Through a
 * sphere of opacity 1/2, the inside of its far half adds another 1/4 of its radiance. */
Test(two_sided, the_back_lights_a_floor_by_its_form_factor)
{
    const double square = 4 / M_PI * M_SQRT1_2 * atan(M_SQRT1_2);
    const Reading readings[] = {
        {"disk { glow(); center = [0, 1, 0]; normal = [0, 1, 0] }", GREY(0.5)},
        {"disk { glow(); center = [0, 1, 0]; normal = [0, -1, 0] }", GREY(0.5)},
        {"quad { glow(); rotate = [-90, 0, 0]; translate = [0, 1, 0] }", GREY(square)},
        {"instance { of = stored(quad { glow() }); rotate = [-90, 0, 0]; scale = [-2, 2, 2]\n"
         "    translate = [0, 2, 0] }",
         GREY(square)},
        {"sphere { glow(); center = [0, 2, 0] }", GREY(0.25)},
        {"sphere { glow(0.5); center = [0, 2, 0] }", GREY(0.75 * 0.25)},
        {"sphere { glow(); center = [1, 2, 0]; radius = 9 }", GREY(1)},
    };
    expect_readings("direct; look([3, 0.5, 0]); plane { material = white }\n"
                    "fn glow(opacity = 1) { emission = 1; two_sided = true\n"
                    "    material = diffuse { color = 0; opacity = opacity } }",
                    readings, 1024);
}

/* Walls that emit 1 and reflect a half have a radiance of 1 / (1 - 1/2). */
Test(two_sided, a_closed_shape_is_a_furnace_within)
{
    const Reading readings[] = {
        {"sphere { glow() }", GREY(2)},
        {"sphere { glow(); scale = [1, 2, 3] }", GREY(2)},
        {"box { glow(); min = -1; max = 1 }", GREY(2)},
    };
    expect_readings("look([0, 0, 0.5]); path { bounces = 40 }\n"
                    "fn glow() { emission = 1; two_sided = true }",
                    readings, 256);
}
