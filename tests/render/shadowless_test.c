/* Shapes with shadow = false. */
#include "tests/render/readings.h"

#define FLOOR                                                                                      \
    "fn floor_seen() = group { look([0, 0, 0.5]); quad { scale = 0.01; material = white } }\n"     \
    "let lamp = point_light { position = [0, 0, 3]; intensity = 9 * pi }\n"                        \
    "fn slab(m = black) = box { min = [-9, -9, 1]; max = [9, 9, 2]; material = m; shadow = false " \
    "}\n"

Test(shadowless, light_passes_under_every_integrator)
{
    static const Reading readings[] = {
        {"lamp; slab()", GREY(1)},
        {"lamp; slab(); whitted { }", GREY(1)},
        {"lamp; slab(); photon { photons = 100 }", GREY(1)},
        {"sky; slab(); direct", GREY(1)},
        {"sky; slab(glass { color = 0.5 })", GREY(1)},
        {"sky; group { shadow = false; stored(sphere { center = [0, 0, 2]; shadow = true }) }",
         GREY(1)},
        {"sky; instance { of = sphere { center = [0, 0, 2] }; shadow = false }", GREY(1)},
        {"lamp; plane { point = [0, 0, 1]; normal = [0, 0, 1]; shadow = false }", GREY(1)},
        {"lamp; group { slab(invisible { }); medium = medium { absorption = 5 } }", GREY(1)},
        {"lamp; slab(); quad { translate = [0, 0, 2.5]; material = black }", GREY(0)},
    };
    expect_readings(FLOOR "floor_seen()", readings, 64);
}

/* Only light samples find it, so they must have all the weight. */
Test(shadowless, an_emitter_still_shines)
{
    static const Reading readings[] = {
        {"sphere { center = [0, 0, 3]; radius = 2; emission = 9 / 4; shadow = false }", GREY(1)},
        {"sphere { center = [0, 0, 3]; radius = 1; emission = 9; shadow = false }\n"
         "box { min = [-9, -9, 1]; max = [9, 9, 1.1]; material = glass { ior = 1 } }",
         GREY(1)},
    };
    expect_readings(FLOOR "floor_seen()", readings, 256);
}

Test(shadowless, the_camera_and_smooth_surfaces_see_it)
{
    static const Reading readings[] = {
        {"at(0, 0); slab()", GREY(0)},
        {"look([0, 0, 0.5]); slab(); quad { material = metal { color = 1 } }", GREY(0)},
        {"look([0, 0, 0.5]); slab(); quad { material = metal { color = 1 } }; whitted { }",
         GREY(0)},
        {"at(0, 0); slab(white)", GREY(1)},
    };
    expect_readings(FLOOR "sky", readings, 16);
}

/* The camera's ray is dimmed on its way in, and the light is not. */
Test(shadowless, a_medium_dims_only_the_view_of_what_is_in_it)
{
    const Reading readings[] = {
        {"lamp", GREY(exp(-1))},
        {"sky", GREY(exp(-1))},
        {"lamp; whitted { }", GREY(exp(-1))},
    };
    expect_readings(
        FLOOR
        "at(0, 0); quad { scale = 0.01; material = white }\n"
        "box { material = glass { ior = 1 }; medium = medium { absorption = 1 }; shadow = false }",
        readings, 64);
}

/* A wall lights it, as if the shape were alone with the wall. */
Test(shadowless, photons_light_it_and_go_on)
{
    const char *scene =
        "param hides = false\n" VOCABULARY
        "film { size = 16; samples = 8 }; photon { photons = 20000; radius = 0.2 }\n"
        "look([0, 0, 0.5], 0, 0.5); spot_light { position = [0, 0, 1]; direction = [0, 0, 1]; "
        "intensity = 10 }\n"
        "quad { scale = 2; translate = [0, 0, 2]; material = white }\n"
        "quad { material = diffuse { color = 0.1 }; shadow = !hides }\n"
        "if (hides) { quad { scale = 2; translate = [0, 0, 0.7]; material = black; shadow = false "
        "} }\n";
    Picture plain = render_picture(scene, "");
    Picture hidden = render_picture(scene, "-D hides=true");
    double expected = picture_mean(&plain, GREEN);
    cr_assert_gt(expected, 0.001);
    cr_expect_float_eq(picture_mean(&hidden, GREEN), expected, 0.06 * expected);
}
