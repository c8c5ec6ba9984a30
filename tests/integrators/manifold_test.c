/* Sharp lights through smooth solid glass. */
#include "tests/render/readings.h"

/* A white speck, which reads the irradiance over pi. The camera is under all the glass. */
#define SPECK                                                                                   \
    "fn speck(m = white) = group { look([0, 0, 0.01]); quad { scale = 1e-3; material = m } }\n" \
    "fn noon(angle = 0) = sun { direction = [0, 0, -1]; irradiance = pi; angle = angle }\n"     \
    "let clear = glass { }\n"                                                                   \
    "fn pane(z, m = clear) = box { min = [-9, -9, z]; max = [9, 9, z + 0.1]; material = m }\n"

/* Of glass with an index of 1.5, head on. */
#define REFLECTED 0.04
#define PASSED (1 - REFLECTED)

/* With every reflection between them. */
static double through_faces(int count)
{
    return PASSED / (1 + (count - 1) * REFLECTED);
}

/* A wide sun is found by BSDF samples too, so it would be too bright if they counted. */
Test(manifold, glazing_passes_what_fresnel_says)
{
    const Reading readings[] = {
        {"noon(); pane(1)", GREY(through_faces(2))},
        {"noon(15); pane(1); pane(1.2)", GREY(through_faces(4))},
        {"noon(); pane(1); pane(1.2); pane(1.4); path { bounces = 7 }", GREY(pow(PASSED, 6))},
        {"noon(); pane(1); pane(1.2); pane(1.4); path { bounces = 6 }", GREY(0)},
        {"noon(40); pane(1, glass { ior = 1 })", GREY(1)},
        {"noon(); pane(1, principled { color = 1; transmission = 1; roughness = 0; metallic = 0 })",
         GREY(through_faces(2))},
        {"noon(); for (z in [1, 1.1]) { plane { point = [0, 0, z]; normal = [0, 0, z - 1.05]\n"
         "    material = clear } }",
         GREY(through_faces(2))},
    };
    expect_readings(SPECK "speck()", readings, 512);
}

Test(manifold, a_chain_is_dimmed_by_all_that_it_crosses)
{
    double both = PASSED * PASSED;
    const Reading readings[] = {
        {"group { pane(1); medium = medium { absorption = [0, 5, 10] } }",
         {both, both * exp(-0.5), both * exp(-1)}},
        {"pane(1, glass { color = [1, 0.5, 0] })", {both, both / 4, 0}},
        {"pane(1, glass { dispersion = 0.3 })", GREY(both)},
        {"pane(1); for (z in [0.5, 2]) { quad { translate = [0, 0, z]\n"
         "    material = diffuse { color = 0; opacity = 0.1 } } }",
         GREY(both * 0.81)},
        {"pane(1); quad { translate = [0, 0, 2]; material = black }", GREY(0)},
        {"pane(1); quad { translate = [0, 0, 2]; material = black; shadow = false }", GREY(both)},
    };
    expect_readings(SPECK "speck(); noon(); path { bounces = 3 }", readings, 256);
}

/* The speck has already kept one channel of three, so the chain must not weight it again. */
Test(manifold, a_dispersive_receiver_shares_its_wavelength_with_the_chain)
{
    const Reading readings[] = {
        {"pane(1)", GREY(0.5 * PASSED * PASSED)},
        {"pane(1, glass { dispersion = 0.3 })", GREY(0.5 * PASSED * PASSED)},
    };
    expect_readings(SPECK
                    "noon(); path { bounces = 3 }\n"
                    "speck(principled { color = 1; ior = 1; transmission = 0.5; dispersion = 1 })",
                    readings, 256);
}

Test(manifold, only_surfaces_that_are_there_count)
{
    double both = PASSED * PASSED;
    double into_water = 1 - pow(0.17 / 2.83, 2);
    double out_of_water = 1 - pow(0.33 / 2.33, 2);
    const Reading readings[] = {
        {"pane(1); quad { translate = [0, 0, 2]; material = glass { thin = true } }",
         GREY(both * through_faces(2))},
        {"pane(1, glass { priority = 1 }); pane(1.05, glass { ior = 1.33 })",
         GREY(PASSED * into_water * out_of_water)},
        {"pane(1, mix { a = clear; b = black; amount = 0.1 })", GREY(both * 0.81)},
    };
    expect_readings(SPECK "speck(); noon(); path { bounces = 4 }", readings, 256);
}

/* Through a slab, a light seems nearer by its thickness times 1 - 1 / 1.5. */
Test(manifold, lamps_seem_nearer_through_a_slab)
{
    double expected = PASSED * PASSED * 9 / pow(3 - 1.0 / 3, 2);
    const Reading readings[] = {
        {"point_light { position = [0, 0, 3]; intensity = 9 * pi }", GREY(expected)},
        {"spot_light { position = [0, 0, 3]; direction = [0, 0, -1]; intensity = 9 * pi }",
         GREY(expected)},
        {"sphere { center = [0, 0, 3]; radius = 0.1; emission = 900 }", GREY(expected)},
        {"disk { center = [0, 0, 3]; normal = [0, 0, -1]; radius = 0.05; emission = 3600 }",
         GREY(expected)},
        {"disk { center = [0, 0, 3]; normal = [0, 0, 1]; radius = 0.05; emission = 3600 }",
         GREY(0)},
        {"for (x in [-0.01, 0.01]) { point_light { position = [x, 0, 3]; intensity = 4 * pi } }\n"
         "sun { direction = [0, 0, -1]; irradiance = pi / pow(8 / 3, 2) }",
         GREY(expected)},
    };
    expect_readings(SPECK "speck(); path { bounces = 3 }; box { min = [-9, -9, 1]; max = [9, 9, "
                          "2]; material = clear }",
                    readings, 64);
}

/* How much a lens with two faces of this radius narrows a beam, by paraxial optics. */
static double narrowing(double radius, double thickness, double distance)
{
    double slope = -0.5 / radius / 1.5;
    double height = 1 + slope * thickness;
    slope = 1.5 * slope - 0.5 / radius * height;
    return 1 / (height + slope * distance);
}

/* Only a narrow beam on the axis gets past the stop. */
Test(manifold, lenses_gather_light_by_their_curvature)
{
    double both = PASSED * PASSED;
    double round = narrowing(1, 2, 0.05);
    const Reading readings[] = {
        {"sphere { center = [0, 0, 1.05]; material = clear }", GREY(both * round * round)},
        {"cylinder { from = [-5, 0, 1.05]; to = [5, 0, 1.05]; radius = 1; material = clear }",
         GREY(both * round)},
        {"sphere { scale = [2, -3, 0.5]; rotate = [0, 0, 30]; translate = [0, 0, 2.5]\n"
         "    material = clear }",
         GREY(both * narrowing(8, 1, 2) * narrowing(18, 1, 2))},
        {"for (s in [-1, 1]) { let corners = [[-1, -s, 0], [1, -s, 0], [0, s, 0]]\n"
         "    mesh { positions = [0.1 * p + [0, 0, 2.5 + s / 2] for p in corners]\n"
         "        normals = [0.1 * p + [0, 0, 8 * s] for p in corners]\n"
         "        faces = [[0, 1, 2]]; material = clear } }",
         GREY(both * pow(narrowing(8, 1, 2), 2))},
    };
    expect_readings(SPECK
                    "speck(); noon(); path { bounces = 3 }\n"
                    "for (a in [0, 90, 180, 270]) { box { min = [0.05, -9, 5]; max = [9, 9, 6]\n"
                    "    rotate = [0, 0, a]; material = black } }",
                    readings, 16);
}

/* At 60 degrees the straight seed is totally reflected, and Fresnel's term is 0.0591. */
Test(manifold, a_low_sun_reaches_the_floor_of_a_pool)
{
    static const Reading readings[] = {
        {"", GREY(1 - 0.0591)},
        {"box { min = [1.2, -9, -1]; max = [9, 9, 1.01]; material = black }", GREY(1 - 0.0591)},
    };
    expect_readings(SPECK
                    "speck(); path { bounces = 2 }\n"
                    "sun { direction = [-sqrt(3), 0, -1]; irradiance = 2 * pi }\n"
                    "box { min = [-9, -9, -1]; max = [9, 9, 1]; material = glass { ior = 1.33 } }",
                    readings, 4);
}

/* Glass with an index of 1 stops shadow rays and changes nothing, so each scene must look the same
 * with and without it. */
Test(manifold, every_kind_of_receiver_and_light_is_counted_once)
{
    static const char *const scenes[] = {
        "noon(); speck(metal { roughness = 0.5 })",
        "noon(15); speck(principled { sheen = 0.5; clearcoat = 1; clearcoat_roughness = 0.3 })",
        "noon(); look([0, 0, -0.01]); quad { material = principled { diffuse_transmission = 1 } }",
        "noon(); look([0, 0, -0.01]); quad { material = glass { thin = true; roughness = 0.5 } }",
        "noon(); look([0, 0, 0.5]); box { max = [1, 1, 0]\n"
        "    material = principled { subsurface = 1; subsurface_radius = 0.1 } }",
        "noon(); look([0, 0, 0.5]); sphere { radius = 0.4; material = invisible { }\n"
        "    medium = medium { scattering = 2; anisotropy = -0.3 } }",
        "noon(); speck(shadow_catcher { }); environment { color = 0.01 }",
        "speck(); sphere { center = [0, 0, 3]; radius = 0.1; emission = 900 }",
    };
    for (size_t i = 0; i < COUNT_OF(scenes); i++) {
        Text text = {0};
        text_append(&text,
                    "param glazed = true; film { size = 8; samples = 256 }\n"
                    "%s%s%s\nif (glazed) { pane(1, glass { ior = 1 }) }\n",
                    VOCABULARY, SPECK, scenes[i]);
        Picture bare = render_picture(text.items, "-D glazed=false");
        Picture glazed = render_picture(text.items, "");
        array_free(&text);
        double expected = picture_mean(&bare, GREEN);
        cr_expect_gt(expected, 0.005, "%s", scenes[i]);
        cr_expect_float_eq(picture_mean(&glazed, GREEN), expected, 0.03 * expected,
                           "%g, not %g, from\n%s", picture_mean(&glazed, GREEN), expected,
                           scenes[i]);
    }
}

/* BSDF samples alone would leave most of the pixels black. */
Test(manifold, the_sun_in_a_map_is_sharp)
{
    scratch_write(
        "sun.scn",
        "film { size = [256, 128]; samples = 16; precision = \"float\" }\n"
        "camera { position = 0; look_at = [1, 0, 0]; projection = \"equirectangular\" }\n"
        "sun { direction = [0, -1, -1]; angle = 2 }; sun { direction = [1, -1, 1]; angle = 2 }\n"
        "sun { direction = [-1, -1, 0]; angle = 2 }\n");
    expect_success(run_render("sun.scn -o sun.exr"));
    const char *scene = VOCABULARY
        "param glazed = true; film { size = 8; samples = 64 }\n"
        "look([0, 0.5, 0]); plane { }; environment { color = image { file = \"sun.exr\" } }\n"
        "if (glazed) { box { min = [-9, 1, -9]; max = [9, 2, 9]; material = glass { ior = 1 } } "
        "}\n";
    Picture bare = render_picture(scene, "-D glazed=false");
    Picture glazed = render_picture(scene, "");
    double expected = picture_mean(&bare, GREEN);
    cr_assert_gt(expected, 0.1);
    cr_expect_float_eq(picture_mean(&glazed, GREEN), expected, 0.02 * expected);
    cr_expect_lt(standard_error(&glazed, GREEN), 0.01 * expected);
}

/* The path is 0.01 + 2 long in air, and 1 in glass. */
Test(manifold, glass_lengthens_the_optical_path)
{
    scratch_write("bins.scn", VOCABULARY SPECK
                  "speck(); path { bounces = 3 }\n"
                  "film { size = 2; samples = 1; transient = bins { count = 3; start = 3.495; "
                  "width = 0.01 } }\n"
                  "point_light { position = [0, 0, 3]; intensity = 9 * pi }\n"
                  "box { min = [-9, -9, 1]; max = [9, 9, 2]; material = clear }\n");
    expect_success(run_render("bins.scn -o bins.exr"));
    Picture bin = read_layer("bins.exr", "t0001");
    cr_expect_float_eq(picture_mean(&bin, GREEN), PASSED * PASSED * 9 / pow(8.0 / 3, 2), 0.01);
}

/* All of the spot's light meets the glass, and the floor is dark, so it has nothing but caustics.
 */
#define CAUSTIC_SCENE                                                                           \
    "param photons = false\n" VOCABULARY                                                        \
    "film { size = 32; samples = photons ? 8 : 12; filter = \"box\"; precision = \"float\" }\n" \
    "if (photons) { photon { photons = 10000; radius = 0.02; bounces = 6 } }\n"                 \
    "if (!photons) { path { bounces = 6 } }\n"                                                  \
    "look([0, 0, 0.01], 0, 1.2); quad { material = diffuse { color = 0.01 } }\n"                \
    "let clear = glass { }\n"                                                                   \
    "spot_light { position = [0.3, 0, 4]; direction = [-0.3, 0, -2.8]; angle = 8\n"             \
    "    intensity = 2500 }\n"

/* Over the left or right half. The spread of the differences gives the tolerance, which must be
 * small enough to show a fault. */
static void expect_like_half(const Picture *paths, const Picture *photons, int half,
                             const char *shape)
{
    int count = paths->width * paths->height / 2;
    double sum = 0;
    double squares = 0;
    for (int i = 0; i < count; i++) {
        int x = half * paths->width / 2 + i / paths->height;
        int y = i % paths->height;
        double difference = picture_at(paths, x, y, GREEN) - picture_at(photons, x, y, GREEN);
        sum += difference;
        squares += difference * difference;
    }
    double tolerance = 4 * sqrt(squares) / count;
    double mean = picture_mean(photons, GREEN);
    cr_expect(fabs(sum / count) <= tolerance && tolerance < 0.05 * mean,
              "off by %g +- %g in %g, under\n%s", sum / count, tolerance, mean, shape);
}

Test(manifold, curved_and_tilted_glass_converges_to_photon)
{
    static const char *const shapes[] = {
        "sphere { center = [0, 0, 1.5]; radius = 0.5; material = clear }",
        "box { scale = [1, 1, 0.2]; rotate = [20, 30, 0]; translate = [0, 0, 1.2]; material = "
        "clear }",
        "cylinder { from = [0, -1, 1]; to = [0, 1, 1.5]; radius = 0.5; material = clear }",
        "box { min = [-1, -1, 1]; max = [1, 1, 1.2]\n"
        "    material = glass { bump = noise { scale = 3; octaves = 1 }; bump_height = 0.03 } }",
    };
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        Text text = {0};
        text_append(&text, "%s%s\n", CAUSTIC_SCENE, shapes[i]);
        Picture paths = render_picture(text.items, "");
        Picture photons = render_picture(text.items, "-D photons=true");
        array_free(&text);
        expect_like_half(&paths, &photons, 0, shapes[i]);
        expect_like_half(&paths, &photons, 1, shapes[i]);
    }
}

Test(manifold, a_crop_has_the_whole_picture_s_pixels)
{
    const char *scene =
        CAUSTIC_SCENE "sphere { center = [0, 0, 1.5]; radius = 0.5; material = clear }\n";
    Picture whole = render_picture(scene, "-s 8");
    Picture crop = render_picture(scene, "-s 8 --crop 14,12,4,4");
    cr_assert_gt(picture_mean(&crop, GREEN), 0);
    for (int i = 0; i < 16; i++) {
        cr_expect_eq(crop.planes[GREEN][i], picture_at(&whole, 14 + i % 4, 12 + i / 4, GREEN));
    }
}
