/* Photon mapping, against `path` and against caustics of known value. */
#include <sys/resource.h>

#include "tests/integrators/estimates.h"

/* The camera sees the underside of a card, which only the floor lights. A lamp goes at y = 0.6,
 * under the shade. */
#define CARD_OVER_FLOOR(count)                                                                \
    "let photons = " #count "\n"                                                              \
    "fn tested(bounces) { tiny(2, 20); photon { photons = photons; radius = 0.1; bounces = "  \
    "bounces "                                                                                \
    "} "                                                                                      \
    "}\n"                                                                                     \
    "fn level(y, half, material) = quad { corner = [-half, y, -half]; u = [2 * half, 0, 0]\n" \
    "    v = [0, 0, 2 * half]; material = material }\n"                                       \
    "look([0, 1.19, 0], [0, 2, 0], 2); level(1.2, 1.3, white)\n"                              \
    "let ground = plane { material = diffuse { color = [0.9, 0.7, 0.5] } }\n"                 \
    "let shade = level(0.8, 0.6, black)\n"                                                    \
    "let lamp = sphere { center = [0, 0.6, 0]; radius = 0.1; emission = 10; material = black }\n"

Test(photon, comes_from_points_and_spots)
{
    static const char *const scenes[] = {
        "integrate(4, 128); shade; point_light { position = [0, 0.6, 0]; intensity = [1, 2, 3] }",
        "integrate(4, 128); spot_light { position = [0, 1, 0]; angle = 50; blend = 30 }",
        "integrate(4, 128); shade; lamp; spot_light { position = [0, 0.4, 0]; angle = 120 }",
    };
    expect_like_path(CARD_OVER_FLOOR(8000) "ground", scenes);
}

Test(photon, comes_from_both_sides_of_a_two_sided_emitter)
{
    static const char *const scenes[] = {"pane([0, 1, 0])", "pane([0, -1, 0])"};
    expect_like_path(
        CARD_OVER_FLOOR(
            16000) "ground; shade\n"
                   "fn pane(normal) { integrate(4, 128); disk { center = [0, 0.6, 0]\n"
                   "    normal = normal; radius = 0.1; emission = 10; two_sided = true } }",
        scenes);
}

/* A ball of index 1 bends nothing but stops shadow rays, so only photons light the disk in it. */
#define UNDER_A_DOME                                                                               \
    "fn tested(bounces) { tiny(1, 20); photon { photons = 10000; radius = 0.1; bounces = bounces " \
    "} }\n"                                                                                        \
    "look([0, 0.1, 0], 0, 1.2); disk { material = white }\n"                                       \
    "sphere { radius = 1.01; material = glass { ior = 1 } }\n"

Test(photon, comes_from_wide_suns_and_skies)
{
    static const char *const scenes[] = {
        "integrate(); sun { direction = [1, -1, 0]; angle = 60 }",
        "integrate(); sky",
        "integrate(); environment { color = image { file = \"sky.hdr\" }; rotate = [40, 0, 0] }",
    };
    scratch_write("sky.hdr", "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 2 +X 2\n"
                             "\x80\x40\x20\x83\x20\x40\x80\x81\x80\x80\x80\x80\x80\x80\x80\x80");
    expect_like_path(UNDER_A_DOME, scenes);
}

Test(photon, shares_itself_among_near_and_distant_lights)
{
    const Reading readings[] = {
        {"tested(4); sun { direction = [3, -4, 0]; irradiance = [pi, 0, 0] }\n"
         "sun { irradiance = [0, pi / 2, 0] }\n"
         "spot_light { position = [0, 50, 0]; angle = 1.5; blend = 0; intensity = [0, 0, 2500 * "
         "pi] }",
         {0.8, 0.5, 1}},
    };
    expect_values(
        "fn tiny(samples, size) = film { size = size; samples = 4 * samples }\n" UNDER_A_DOME,
        readings);
}

/* Much of this light comes off the floor from beyond the disk that most photons are aimed at. */
Test(photon, brings_sunlight_from_all_over_an_endless_floor)
{
    static const char *const scenes[] = {"integrate(); ground; sun { direction = [1, -1, 0] }"};
    expect_like_path(CARD_OVER_FLOOR(80000), scenes);
}

Test(photon, comes_from_every_shape)
{
    static const char *const scenes[] = {
        "glow(sphere { })",
        "glow(box { })",
        "glow(disk { normal = [0, -1, 0] })",
        "glow(cylinder { from = [-1, 0, 0]; to = [1, 0, 0] })",
        "glow(points { positions = [[-1, 0, 0], [1, 0, 0]]; radius = 0.7; material = black })",
        "glow(quad { rotate = [90, 0, 0]; emission = checker { scale = 2; a = 0.2; b = 9 } })",
        "glow(quad { rotate = [90, 0, 0]; material = diffuse { opacity = 0.6 } })",
        "glow(instance { of = stored(sphere { }); scale = [3, 0.5, -1]; rotate = [0, 30, 10] })",
    };
    expect_like_path(
        CARD_OVER_FLOOR(
            8000) "fn glow(shape) { integrate(4, 128); ground; shade\n"
                  "    group { shape; emission = 5; scale = 0.1; translate = [0, 0.6, 0] } }",
        scenes);
}

Test(photon, passes_through_thin_glass_as_paths_do)
{
    static const char *const scenes[] = {
        "integrate(4, 384); pane(0.3)\n"
        "disk { center = [0, 0.7, 0]; normal = [0, -1, 0]; radius = 0.7; emission = 1 }",
        /* The thin glass between the floor and the card takes one of the three bounces. */
        "integrate(3, 256); pane(0.3); spot_light { position = [0, 0.29, 0]; angle = 70 }",
    };
    expect_like_path(CARD_OVER_FLOOR(8000) "ground; fn pane(y) = plane { point = [0, y, 0]\n"
                                           "    material = glass { thin = true; ior = 2.5 } }",
                     scenes);
}

Test(photon, leaves_glass_and_media_as_paths_do)
{
    static const char *const scenes[] = {
        "bulb(glass { roughness = 0.4 }, 384)",
        "bulb(glass { }, 512, [8, 1, 0])",
        "bulb(invisible { }, 48, [8, 1, 0])",
    };
    expect_like_path(
        CARD_OVER_FLOOR(
            24000) "fn ball(radius, material, absorption = 0) = sphere { center = [0, 0.42, 0]\n"
                   "    radius = radius; material = material\n"
                   "    medium = medium { absorption = absorption } }\n"
                   "fn bulb(material, samples, absorption = 0) { integrate(6, samples); ground; "
                   "shade\n"
                   "    ball(0.37, material, absorption); group { ball(0.3, black); emission = 1 } "
                   "}",
        scenes);
}

Test(photon, agrees_with_path_on_glass_and_metal_under_an_area_light)
{
    static const char *const scenes[] = {
        "room(diffuse { color = 0.8 })",
        "room(plastic { color = 0.8; roughness = 0 })",
        "room(metal { roughness = 0.2 })",
        "room(principled { metallic = 0.5; clearcoat = 1 })",
    };
    expect_like_path(
        "fn tested(bounces) { tiny(16); photon { photons = 1000; radius = 0.1; bounces = bounces } "
        "}\n"
        "fn room(ground) { integrate(8); look([0, 2, 0], 0, 2); plane { material = ground }\n"
        "    disk { center = [0, 2.1, 0]; normal = [0, -1, 0]; radius = 1.5; emission = 1 }\n"
        "    sphere { center = [-0.5, 0.6, 0]; radius = 0.5; material = glass { } }\n"
        "    sphere { center = [0.5, 0.6, 0]; radius = 0.5; material = metal { } } }",
        scenes);
}

/* Inside a ball of radius 1 and albedo a, a light of intensity pi gives a + a^2 + ..., one term a
 * bounce. The disk that a radius cuts from a sphere has just the area of a flat one. */
#define IN_A_BALL                                                               \
    "film { size = 8; samples = 1; filter = \"box\"; precision = \"float\" }\n" \
    "camera { position = 0.1; projection = \"equirectangular\" }\n"             \
    "sphere { material = diffuse { color = [0.5, 0.25, 0.75] } }\n"             \
    "point_light { intensity = pi }\n"

Test(photon, stops_at_the_bounce_limit_and_splits_into_parts)
{
    const Reading readings[] = {
        {"photon { photons = 5000; radius = 0.2; bounces = 1 }", {0.5, 0.25, 0.75}},
        {"photon { photons = 5000; radius = 0.2; bounces = 2 }", {0.75, 0.3125, 1.3125}},
        {"photon { photons = 5000; radius = 0.2; bounces = 3 }", {0.875, 0.328125, 1.734375}},
        {"photon { photons = 5000; radius = 0.2; bounces = 10000 }", {1, 1.0 / 3, 3}},
    };
    expect_values(IN_A_BALL, readings);
}

Test(photon, a_lamp_indoors_is_not_lost_beside_a_far_stronger_sun)
{
    const Reading readings[] = {
        {"photon { photons = 30000; radius = 0.2; bounces = 2 }; sun { irradiance = 1e10 }",
         {0.75, 0.3125, 1.3125}},
    };
    expect_values(IN_A_BALL, readings);
}

Test(photon, caustics_of_delta_lights_have_their_known_values)
{
    /* A pane of index 1.5 passes (1 - R) / (1 + R) head on, with R = 0.04. */
    const double pane = 0.96 / 1.04;
    /* The peak of GGX, 1 / (pi alpha^2), over 4. */
    const double gloss = 1 / (4 * M_PI * pow(0.15, 4));
    const Reading readings[] = {
        /* The lamp's image in the mirror is 3 above the floor. */
        {"above(white); level(2, metal { color = [1, 0.5, 0.8] })\n"
         "spot_light { position = [0, 1, 0]; direction = [0, 1, 0]; angle = 5; blend = 1\n"
         "    intensity = 9 * pi }",
         {1, 0.5, 0.8}},
        {"above(white); sun { irradiance = pi }; slab", GREY(pane)},
        {"above(metal { color = 1; roughness = 0.15 }); sun { }; slab", GREY(pane * gloss)},
        {"above(white); sun { irradiance = pi }; level(1, glass { thin = true })", GREY(pane)},
        /* Rays through the centre of a ball are not bent. */
        {"above(white); spot_light { position = [0, 2, 0]; angle = 10; intensity = 4 * pi }\n"
         "sphere { center = [0, 2, 0]; radius = 0.5; material = glass { }\n"
         "    medium = medium { absorption = [0, 1, 2] } }",
         {0.96, 0.96 * exp(-0.5), 0.96 * exp(-1)}},
    };
    expect_values("film { size = 8; samples = 1; filter = \"box\"; precision = \"float\" }\n"
                  "photon { photons = 20000; radius = 0.05; bounces = 6 }\n"
                  "fn above(ground) { look([0, 0.01, 0], 0, 0.1); plane { material = ground } }\n"
                  "fn level(y, material) = disk { center = [0, y, 0]; radius = 0.3\n"
                  "    material = material }\n"
                  "let slab = box { min = [-0.15, 5, -0.15]; max = [0.15, 5.01, 0.15]\n"
                  "    material = glass { } }",
                  readings);
}

/* A ball of index 1 hides the sun from shadow rays and bends nothing, so photons must fill its
 * shadow exactly. With few of them, only a good aim keeps the noise within bounds. */
Test(photon, an_endless_floor_does_not_starve_a_caustic)
{
    const Reading readings[] = {
        {"plane { material = white }", GREY(1)},
        {"disk { radius = 1000; material = white }", GREY(1)},
    };
    expect_values("film { size = 16; samples = 1; filter = \"box\"; precision = \"float\" }\n"
                  "photon { photons = 10000 }; sun { irradiance = pi }; look([0, 0.1, 0], 0, 1)\n"
                  "sphere { center = [0, 2, 0]; material = glass { ior = 1 } }",
                  readings);
}

Test(photon, no_light_leaks_into_a_sealed_room)
{
    static const char *const scenes[] = {
        "box { }",
        "box { min = [-1, 0, -1] }",
        "cylinder { from = [0, -1, 0] }",
        "tent",
        "sphere { center = [0, -1, 0]; radius = 1.6 }",
    };
    render_frames("film { size = [64, 32]; samples = 2; precision = \"float\" }\n"
                  "camera { position = [0, 0.4, 0]; look_at = [1, 0.4, 0]\n"
                  "    projection = \"equirectangular\" }\n"
                  "photon { photons = 10000; radius = 0.4 }; plane { material = white }\n"
                  "point_light { position = [2, 1, 0] }\n"
                  "let tent = mesh { faces = [[0, 4, 1], [1, 4, 2], [2, 4, 3], [3, 4, 0]]\n"
                  "    positions = [[-1, 0, -1], [1, 0, -1], [1, 0, 1], [-1, 0, 1], [0, 0.7, 0]]\n"
                  "    translate = [0, -0.01, 0] }\n"
                  "disk { center = [0, 2, 0]; radius = 3; material = white }",
                  scenes);
    for (size_t i = 0; i < COUNT_OF(scenes); i++) {
        Picture picture = read_frame(i + 1);
        double light = picture_mean(&picture, RED);
        cr_expect_eq(light, 0, "%g leaks into %s", light, scenes[i]);
    }
}

Test(photon, refuses_what_it_cannot_render)
{
    scratch_write("fog.scn", "photon { }; sun { }; sphere { medium = medium { scattering = 1 } }");
    expect_failure(run_render("fog.scn --check"), STATUS_BAD_SCENE, "a medium that scatters");
    scratch_write("bins.scn", "photon { }; sun { }; sphere { }; film { transient = bins { } }");
    expect_failure(run_render("bins.scn --check"), STATUS_BAD_SCENE, "transient film");
}

/* In kilobytes, of the largest program that this test has run so far. */
static long peak_memory_after(int samples)
{
    expect_success(run_render("ball.scn -s %d -o ball.exr", samples));
    struct rusage usage;
    getrusage(RUSAGE_CHILDREN, &usage);
    return usage.ru_maxrss;
}

Test(photon, memory_does_not_grow_with_samples)
{
    scratch_write("ball.scn", IN_A_BALL "photon { photons = 10000 }");
    long first = peak_memory_after(1);
    /* Keeping every sample's photons would take 30 MB. */
    cr_expect_lt(peak_memory_after(32), first + 5000);
}

/* Under a sky of 1 nothing can be brighter than 1, but for noise. */
Test(photon, an_endless_floor_under_a_sky_throws_no_fireflies)
{
    const char *scene = "film { size = 16; samples = 16; precision = \"float\" }\n"
                        "param mapped = true\n"
                        "if (mapped) { photon { photons = 50000 } }\n"
                        "camera { position = [0, 1, 4]; look_at = [0, 1, 0]; fov = 20 }\n"
                        "plane { }; sphere { center = [0, 1, 0] }; environment { }";
    Picture mapped = render_picture(scene, "");
    Picture traced = render_picture(scene, "-D mapped=false -s 256");
    cr_expect_float_eq(picture_mean(&mapped, RED) / picture_mean(&traced, RED), 1, 0.02);
    for (int i = 0; i < mapped.width * mapped.height; i++) {
        cr_assert(mapped.planes[RED][i] < 1.0f, "pixel %d is %g", i, (double)mapped.planes[RED][i]);
    }
}
