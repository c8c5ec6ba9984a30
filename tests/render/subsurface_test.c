#include "tests/render/readings.h"

#define WAX                                                                      \
    "fn wax(c = 1, r = 0.2, share = 1) = principled { color = c; specular = 0\n" \
    "    subsurface = share; subsurface_radius = r }\n"

/* Any walk that is lost, or that leaves where no light can reach, would show as a loss. */
Test(subsurface, white_shapes_vanish_in_a_furnace)
{
    const char *shared = WAX "look([0.3, 0.4, 5], [0.3, 0.4, 0], 0.01); sky\n"
                             "path { bounces = 200 }\n";
    static const Reading readings[] = {
        {"sphere { material = wax() }", GREY(1)},
        {"sphere { material = wax(1, [0.8, 0.4, 0.2], 0.5) }", GREY(1)},
        {"box { scale = [1, 1, 0.01]; material = wax(1, 0.01) }", GREY(1)},
        {"sphere { material = wax(1, 1e6) }", GREY(1)},
        {"group { scale = [1, -2, 1]; stored(sphere { material = wax() }) }", GREY(1)},
        {"box { material = wax() }; quad { scale = 3; rotate = [-90, 0, 0]\n"
         "    translate = [0, -0.5, 0]; material = white }; sphere { center = [0, -0.5, 0]\n"
         "    radius = 1e-3; material = white }",
         GREY(1)},
        {"sphere { material = wax() }; sphere { center = [0.7, 0.5, 0]; material = wax() }",
         GREY(1)},
        {"box { material = wax() }; box { translate = [2, 0, 0]; material = wax() }", GREY(1)},
        {"sphere { material = wax() }; sphere { radius = 0.9; material = black }", GREY(1)},
        {"sphere { material = wax() }; sphere { radius = 2; material = glass { } }", GREY(1)},
        {"sphere { material = mix { a = wax(); b = white } }", GREY(1)},
    };
    expect_readings(shared, readings, 256);
}

/* With nothing to scatter it, light leaves a slab by the far side, and diffusely. */
Test(subsurface, light_is_gathered_where_a_walk_leaves)
{
    const char *shared = WAX "at(0, 0); box { scale = [1e3, 1e3, 0.1]; material = wax(1, 1e6) }\n"
                             "fn lit(z) = sun { direction = [0, 0, -z]; irradiance = pi }\n";
    static const Reading readings[] = {
        {"lit(-1); direct", GREY(1)},
        {"lit(-1); photon { photons = 1000 }", GREY(1)},
        {"lit(1); whitted { }", GREY(1)},
        {"lit(-1); whitted { }", GREY(0)},
        {"lit(-1); path { bounces = 0 }", GREY(0)},
    };
    expect_readings(shared, readings, 64);
}

static Picture render_slab(const char *material, const char *options)
{
    Text text = {0};
    text_append(&text,
                "film { size = 16; samples = 256; precision = \"float\" }\n%s%s"
                "look([0, 0, 5], 0, 0.1); sky; direct; box { scale = [9, 9, 1]; material = %s }\n",
                VOCABULARY, WAX, material);
    scratch_write("slab.scn", text.items);
    array_free(&text);
    expect_success(run_render("slab.scn -o slab.exr %s", options));
    return read_picture("slab.exr");
}

/* The albedo of the medium is a fit, which is good to about 0.01. */
Test(subsurface, a_thick_slab_has_its_color)
{
    static const char *const materials[] = {
        "wax([0.9, 0.5, 0.1], 0.01)",
        "wax([0.9, 0.5, 0.1], [0.005, 0.01, 0.02], 0.5)",
        "wax([0.9, 0.5, 0.1], 0)",
        "wax(coordinate { } * 0 + [0.9, 0.5, 0.1], coordinate { } * 0 - 1)",
    };
    static const double expected[] = {0.9, 0.5, 0.1};
    for (size_t i = 0; i < COUNT_OF(materials); i++) {
        Picture picture = render_slab(materials[i], "");
        for (int channel = RED; channel <= BLUE; channel++) {
            cr_expect_float_eq(picture_mean(&picture, channel), expected[channel], 0.015,
                               "%s gives %g", materials[i], picture_mean(&picture, channel));
        }
    }
}

/* How many steps a round takes depends on how many paths are in flight. */
Test(subsurface, a_crop_has_the_whole_picture_s_pixels)
{
    Picture whole = render_slab("wax(0.95, 0.01)", "");
    Picture part = render_slab("wax(0.95, 0.01)", "--crop 0,0,3,1");
    for (int x = 0; x < 3; x++) {
        cr_expect_eq(part.planes[RED][x], whole.planes[RED][x]);
    }
}
