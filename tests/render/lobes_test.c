/* Principled's further lobes in whole renders: their frames, textures and integrators. */
#include "tests/render/readings.h"

#define LOBE_VOCABULARY                                                                         \
    "fn sun_from(w) = sun { direction = -w; irradiance = 1 }\n"                                 \
    "fn even(value) = coordinate { } * 0 + value\n"                                             \
    "fn square(uvs, m) = mesh { positions = [[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]]\n" \
    "    faces = [[0, 1, 2, 3]]; uvs = uvs; material = m }\n"

static double fresnel_of_glass(double cosine)
{
    double g = sqrt(1.25 + cosine * cosine);
    double ratio = (cosine * (g + cosine) - 1) / (cosine * (g - cosine) + 1);
    return 0.5 * pow((g - cosine) / (g + cosine), 2) * (1 + ratio * ratio);
}

/* A GGX coat of these widths, seen head on, under a sun that leans 30 degrees along the first. */
static double highlight(double along, double across)
{
    double half = M_PI / 12;
    double density =
        1 / (M_PI * along * across) / pow(pow(sin(half) / along, 2) + pow(cos(half), 2), 2);
    double masking = 2 / (1 + sqrt(1 + pow(along * tan(2 * half), 2)));
    return fresnel_of_glass(cos(half)) * density * masking / 4;
}

Test(lobes, anisotropy_runs_along_u)
{
    const char *shared = LOBE_VOCABULARY
        "at(0.3, 0.2)\n"
        "fn brushed(turn = 0, amount = 0.5) = principled { color = 0; roughness = 0.4\n"
        "    anisotropy = amount; anisotropy_rotation = turn }\n"
        "fn toward(a) = sun_from([cos(radians(a)), sin(radians(a)), sqrt(3)])\n";
    double along = highlight(0.37, 0.16);
    double across = highlight(0.16, 0.37);
    const Reading readings[] = {
        {"quad { material = brushed() }; toward(0)", GREY(along)},
        {"quad { material = brushed() }; toward(90)", GREY(across)},
        {"quad { material = brushed(30) }; toward(30)", GREY(along)},
        {"quad { material = brushed(even(750), even(0.5)) }; toward(120)", GREY(across)},
        {"quad { material = brushed(30); rotate = [0, 0, 20] }; toward(50)", GREY(along)},
        {"quad { material = brushed(30); rotate = [0, 180, 0] }; toward(150)", GREY(along)},
        {"group { scale = [1, -1, 1]; stored(quad { material = brushed(30) }) }; toward(-30)",
         GREY(along)},
        {"square([[0, 0], [0, 1], [1, 1], [1, 0]], brushed(30)); toward(60)", GREY(along)},
        {"mesh { positions = [[-9, -9, 0], [9, -9, 0], [0, 9, 0]]; faces = [[0, 1, 2]]\n"
         "    material = brushed(); rotate = [0, 0, 40] }; toward(40)",
         GREY(along)},
        {"quad { material = brushed() }; toward(0); whitted { }", GREY(along)},
        {"quad { material = brushed() }; toward(90); photon { photons = 1000 }", GREY(across)},
        {"quad { material = brushed(0, even(-3)) }; toward(0)", GREY(highlight(0.16, 0.16))},
    };
    expect_readings(shared, readings, 1);
}

Test(lobes, a_leaf_passes_light_under_every_integrator)
{
    const char *shared = LOBE_VOCABULARY
        "fn leaf(share) = quad { scale = 50; material = principled { color = 0.5; specular = 0\n"
        "    diffuse_transmission = share; diffuse_transmission_color = [1, 0.5, 0.25] } }\n"
        "let behind = sun { direction = [0, 0, 1]; irradiance = pi }\n";
    static const Reading readings[] = {
        {"at(0, 0); leaf(0.4); behind", {0.4, 0.2, 0.1}},
        {"at(0, 0); leaf(0.4); behind; whitted { }", {0.4, 0.2, 0.1}},
        {"at(0, 0); leaf(0.4); behind; photon { photons = 1000 }", {0.4, 0.2, 0.1}},
        {"at(0, 0); leaf(even(7)); behind", {1, 0.5, 0.25}},
        {"at(0, 0); leaf(0.4); point_light { position = [0, 0, -2]; intensity = 4 * pi }",
         {0.4, 0.2, 0.1}},
        {"look([0, 0, -5]); leaf(0.4); behind", GREY(0.3)},
        {"at(0, 0); leaf(0.4); sky", {0.7, 0.5, 0.4}},
    };
    expect_readings(shared, readings, 256);
}

/* A film too thick for fringes reflects as two separate interfaces do. */
Test(lobes, a_thin_film_has_its_limits)
{
    const char *shared = LOBE_VOCABULARY
        "at(0, 0); sky\n"
        "fn filmed(index, nm, share = 1) = quad { material = principled { color = 0\n"
        "    roughness = 0; iridescence = share; iridescence_ior = index\n"
        "    iridescence_thickness = nm } }\n";
    const double top = 1.0 / 9;
    const double bottom = 1.0 / 49;
    double thick = (top + bottom - 2 * top * bottom) / (1 - top * bottom);
    const Reading readings[] = {
        {"filmed(2, 0)", GREY(0.04)},
        {"filmed(2, even(-50))", GREY(0.04)},
        {"filmed(1, 400)", GREY(0.04)},
        {"filmed(1.5, 400)", GREY(0.04)},
        {"filmed(2, 20000)", GREY(thick)},
        {"filmed(2, even(1e30)); whitted { }", GREY(thick)},
        {"filmed(2, 20000, even(0.5))", GREY((thick + 0.04) / 2)},
    };
    expect_readings(shared, readings, 16);
}

/* A normal that leans 20 degrees mirrors the camera's ray into a lamp at 40 degrees. */
Test(lobes, a_clearcoat_takes_its_own_normal_map_or_the_base_s)
{
    const char *shared = LOBE_VOCABULARY
        "at(0, 0)\n"
        "let leaning = even(0.5 + 0.5 * [sin(radians(20)), 0, cos(radians(20))])\n"
        "let level = even([0.5, 0.5, 1])\n"
        "sphere { center = 9 * [sin(radians(40)), 0, cos(radians(40))]; radius = 0.5\n"
        "    emission = 1; material = black }\n"
        "fn varnished(base, coat) = quad { material = principled { color = 0; specular = 0\n"
        "    clearcoat = 1; normal_map = base; clearcoat_normal_map = coat } }\n";
    double reflected = fresnel_of_glass(cos(M_PI / 9));
    const Reading readings[] = {
        {"varnished(level, leaning)", GREY(reflected)},
        {"varnished(level, leaning); whitted { }", GREY(reflected)},
        {"varnished(leaning, level)", GREY(0)},
        {"quad { material = principled { color = 0; specular = 0; clearcoat = even(0.5)\n"
         "    normal_map = leaning } }",
         GREY(reflected / 2)},
    };
    expect_readings(shared, readings, 4096);
}

/* A ray meets a prism's long face at 30 degrees, and leaves at asin(n / 2). The lamp takes the rays
 * for which n is over 1.55. At this dispersion that is all of the blue, and none of the red. */
Test(lobes, a_prism_bends_blue_the_most)
{
    const char *shared =
        "look([0, 0, 9]); let rise = tan(radians(30))\n"
        "fn prism(m) = mesh { material = m\n"
        "    positions = flatten([[[-1, y, rise], [1, y, rise], [1, y, -rise]] for y in [1, -1]])\n"
        "    faces = [[0, 1, 2], [5, 4, 3], [0, 3, 4, 1], [1, 4, 5, 2], [2, 5, 3, 0]] }\n"
        "path { bounces = 2 }\n"
        "group { rotate = [0, 30 - degrees(asin(0.775)), 0]\n"
        "    quad { corner = [0, -5, -40]; u = [40, 0, 0]; v = [0, 10, 0]; emission = [1, 0, 1]\n"
        "        material = black } }\n";
    static const char *const materials[] = {
        "glass { ior = 1.535; dispersion = 1.5 }",
        "principled { color = 1; ior = 1.535; roughness = 0; transmission = 1\n"
        "    dispersion = coordinate { } * 0 + 1.5 }"};
    for (size_t i = 0; i < COUNT_OF(materials); i++) {
        Text scene = {0};
        text_append(&scene, "film { size = 8; samples = 64 }\n%s%sprism(%s)", VOCABULARY, shared,
                    materials[i]);
        Picture picture = render_picture(scene.items, "");
        cr_expect_eq(picture_mean(&picture, RED), 0);
        cr_expect_float_eq(picture_mean(&picture, BLUE), 0.87, 0.08);
        array_free(&scene);
    }
}

Test(lobes, white_lobes_vanish_in_a_furnace)
{
    const char *shared = LOBE_VOCABULARY "look([0.6, 0.3, 5], [0.6, 0.3, 0], 0.01); sky\n"
                                         "path { bounces = 64 }\n";
    static const Reading readings[] = {
        {"sphere { material = principled { color = 1; sheen = even(5)\n"
         "    sheen_roughness = even(-1) } }",
         GREY(1)},
        {"sphere { material = principled { color = 1; sheen = 1; clearcoat = even(9)\n"
         "    clearcoat_roughness = even(0.3); diffuse_transmission = 0.3; anisotropy = 0.7 } }",
         GREY(1)},
        {"sphere { material = metal { color = 1; roughness = 0.5; anisotropy = even(2) } }",
         GREY(1)},
        {"sphere { material = glass { dispersion = 2 } }", GREY(1)},
        {"sphere { material = glass { dispersion = even(1e30) } }", GREY(1)},
        {"sphere { material = principled { color = 1; roughness = 0; transmission = 1; thin = "
         "true\n"
         "    iridescence = 1 } }",
         GREY(1)},
    };
    expect_readings(shared, readings, 2048);
}
