/* Shadow catchers. */
#include "src/film/denoised_film.h"
#include "tests/film/films.h"
#include "tests/support/denoiser.h"

/* From above, with pixels one unit wide. */
#define TOP_VIEW                                                                               \
    "camera { position = [0, 50, 0]; look_at = [0, -9, 0]; projection = \"orthographic\"\n"    \
    "  height = 1 }\n"                                                                         \
    "let black = diffuse { color = 0 }\n"                                                      \
    "fn roof(x, width, y, m) = quad { corner = [x, y, -1]; u = [width, 0, 0]; v = [0, 0, 2]\n" \
    "  material = m }\n"

#define FLOOR "plane { material = shadow_catcher { } }\n"

/* An overhead sun and a low one, which give the floor irradiances of 3 and 1. */
#define TWO_SUNS "sun { irradiance = 3 }; sun { direction = [0, -1, 1]; irradiance = sqrt(2) }\n"

/* Above the camera, it shades all that has a negative x from the overhead sun. */
#define LEFT_SHADE "roof(-9, 8.9999, 60, black)\n"

#define CLEAR_FILM(size) FILM("size = " size "; samples = 1024; transparent = true")

static const char *const INTEGRATORS[] = {"path { }", "whitted { }", "photon { photons = 20 }"};

Test(catcher, is_black_with_the_alpha_of_the_light_that_it_loses)
{
    for (size_t i = 0; i < COUNT_OF(INTEGRATORS); i++) {
        Film film = render_film(CLEAR_FILM("[2, 1]") TOP_VIEW FLOOR TWO_SUNS LEFT_SHADE "%s",
                                INTEGRATORS[i]);
        expect_near(value_at(&film, "A", 0, 0), 0.75, 0.005);
        expect_near(value_at(&film, "A", 1, 0), 0, 0);
        expect_near(mean_of(&film, "G"), 0, 0);
    }
}

Test(catcher, dims_the_sky_behind_it_on_an_opaque_film)
{
    for (size_t i = 0; i < COUNT_OF(INTEGRATORS); i++) {
        /* The sky's luminance gives the floor an irradiance of 0.7152 x 0.5 pi. */
        Film film = render_film(
            FILM("size = [2, 1]; samples = 4096; " EVERY_AOV) TOP_VIEW FLOOR
            "sun { irradiance = 3 }; environment { color = [0, 0.5, 0] }\n" LEFT_SHADE "%s",
            INTEGRATORS[i]);
        double ratio = 1 - 3 / (3 + 0.7152 * 0.5 * M_PI);
        expect_near(value_at(&film, "G", 0, 0), 0.5 * ratio, 0.003);
        expect_near(value_at(&film, "G", 1, 0), 0.5, 0.002);
        expect_near(mean_of(&film, "R"), 0, 0);
        expect_near(mean_of(&film, "A"), 1, 0);
        expect_near(mean_of(&film, "emission.G"), mean_of(&film, "G"), 0);
        expect_near(mean_of(&film, "direct.G"), 0, 0);
        expect_near(mean_of(&film, "Z"), 50, 1e-4);
    }
}

Test(catcher, has_the_same_shadow_whatever_its_colour)
{
    const char *const colors[] = {"0", "[1, 0, 0]", "checker { }"};
    for (size_t i = 0; i < COUNT_OF(colors); i++) {
        Film film = render_film(CLEAR_FILM("[2, 1]") TOP_VIEW TWO_SUNS LEFT_SHADE
                                "plane { material = shadow_catcher { color = %s } }",
                                colors[i]);
        expect_near(value_at(&film, "A", 0, 0), 0.75, 0.005);
    }
}

Test(catcher, is_clear_without_light_and_where_it_gains_some)
{
    Film unlit =
        render_film(CLEAR_FILM("[2, 1]") TOP_VIEW FLOOR LEFT_SHADE "sun { direction = [0, 1, 0] }");
    expect_near(mean_of(&unlit, "A"), 0, 0);
    Film brightened = render_film(CLEAR_FILM(
        "1") TOP_VIEW FLOOR "sun { direction = [0, -1, -1] }; quad { translate = [0, 1, -1] }");
    expect_near(mean_of(&brightened, "A"), 0, 0);
}

Test(catcher, shares_a_pixel_with_an_object_and_with_the_sky)
{
    /* A quarter of the pixel is sky, half is shaded floor, and a quarter is a glowing card. */
    Film film = render_film(FILM("size = 1; samples = 16384; transparent = true") TOP_VIEW TWO_SUNS
                            "roof(-0.25, 0.5, 0, shadow_catcher { }); roof(-9, 18, 60, black)\n"
                            "quad { corner = [0.25, 0, -1]; u = [0, 0, 2]; v = [1, 0, 0]\n"
                            "  material = black; emission = 2 }");
    expect_near(mean_of(&film, "A"), 0.5 * 0.75 + 0.25, 0.01);
    expect_near(mean_of(&film, "R"), 0.25 * 2, 1e-6);
}

Test(catcher, takes_no_shadow_from_catchers_or_emitters)
{
    for (size_t i = 0; i < 2; i++) {
        Film film = render_film(
            FILM("size = [4, 1]; samples = 64; transparent = true") TOP_VIEW FLOOR TWO_SUNS
            "environment { }; roof(-9, 8, 60, shadow_catcher { })\n"
            "roof(-1, 1, 60, mix { a = shadow_catcher { }; b = metal { } })\n"
            "sphere { center = [1, 60, 0]; emission = 5 }\n"
            "quad { translate = [0, 1, -1]; scale = 9; material = shadow_catcher { } }\n%s",
            INTEGRATORS[i]);
        expect_near(mean_of(&film, "A"), 0, 0);
    }
}

Test(catcher, is_shadowed_from_an_emitting_shape)
{
    /* The roof hides the left half of the lamp from the middle of the floor. */
    Film film = render_film(FILM("size = 1; samples = 4096; transparent = true") TOP_VIEW FLOOR
                            "quad { corner = [-50, 100, -1]; u = [100, 0, 0]; v = [0, 0, 2]\n"
                            "  material = black; emission = 9 }; roof(-99, 99, 99, black)");
    expect_near(mean_of(&film, "A"), 0.5, 0.02);
}

Test(catcher, is_shadowed_by_the_dark_parts_of_a_textured_emitter)
{
    const struct {
        const char *emission;
        double alpha;
    } cases[] = {{"checker { a = 0; b = 0 }", 0.75}, {"checker { a = 1; b = 1 }", 0}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Film film =
            render_film(FILM("size = 1; samples = 4096; transparent = true") TOP_VIEW FLOOR TWO_SUNS
                        "quad { corner = [-1, 60, -1]; u = [0, 0, 2]; v = [2, 0, 0]\n"
                        "  material = black; emission = %s }",
                        cases[i].emission);
        expect_near(mean_of(&film, "A"), cases[i].alpha, 0.005);
    }
}

Test(catcher, is_shadowed_by_what_only_dims_the_light)
{
    const struct {
        const char *shade;
        double transmittance;
    } cases[] = {
        {"roof(-9, 18, 60, diffuse { color = 0; opacity = 0.25 })", 0.75},
        {"roof(-9, 18, 60, glass { thin = true; ior = 1; color = [0, 1, 0] })", 0.7152},
        {"box { min = [-2, 60, -2]; max = [2, 61, 2]; material = invisible { }\n"
         "  medium = medium { absorption = 1 } }",
         exp(-1)},
        {"quad { corner = [-1, 9, -1]; u = [2, 0, 0]; v = [0, 0, 2]; material = black\n"
         "  visible = false }",
         0},
        {"let r = roof(-1, 2, 60, black)\n"
         "for (i in range(99)) { instance { of = r; translate = [0, i, 0] } }",
         0},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Film film = render_film(FILM("size = 1; samples = 8192; transparent = true") TOP_VIEW FLOOR
                                "sun { }; %s",
                                cases[i].shade);
        expect_near(mean_of(&film, "A"), 1 - cases[i].transmittance, 0.015);
    }
}

Test(catcher, counts_for_its_share_of_a_mix)
{
    const struct {
        const char *material;
        double alpha;
    } cases[] = {
        {"mix { a = shadow_catcher { }; b = black; amount = 0.2 }", 0.8 * 0.75 + 0.2},
        {"mix { a = shadow_catcher { }; b = invisible { }; amount = 0.2 }", 0.8 * 0.75},
        {"mix { a = shadow_catcher { }; b = black; amount = 0; opacity = 0.5 }", 0.5 * 0.75},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Film film = render_film(FILM("size = [2, 1]; samples = 16384; transparent = true")
                                    TOP_VIEW TWO_SUNS LEFT_SHADE "plane { material = %s }",
                                cases[i].material);
        expect_near(value_at(&film, "A", 0, 0), cases[i].alpha, 0.015);
    }
}

Test(catcher, is_dimmed_by_a_medium_in_front_as_the_background_is)
{
    for (size_t i = 0; i < COUNT_OF(INTEGRATORS); i++) {
        Film film =
            render_film(CLEAR_FILM("1") TOP_VIEW FLOOR
                        "sun { direction = [0, -1, 1] }\n"
                        "box { min = [-2, 40, -2]; max = [2, 41, 2]; material = invisible { }\n"
                        "  medium = medium { absorption = 1 } }; %s",
                        INTEGRATORS[i]);
        expect_near(mean_of(&film, "A"), 1 - exp(-1), 0.01);
    }
}

Test(catcher, is_diffuse_to_all_but_camera_rays)
{
    const char *const format = FILM(
        "size = 4; samples = 16") "camera { position = [0, 1, 2]; look_at = [0, 1, 0]; fov = 20 }\n"
                                  "sphere { center = [0, 1, 0]; material = plastic { roughness = 0 "
                                  "} }; sun { }\n"
                                  "plane { material = %s { color = [0.9, 0.5, 0.1] } }; %s";
    for (size_t i = 0; i < COUNT_OF(INTEGRATORS); i++) {
        Film caught = render_film(format, "shadow_catcher", INTEGRATORS[i]);
        Film plain = render_film(format, "diffuse", INTEGRATORS[i]);
        cr_expect_gt(mean_of(&plain, "R"), 0);
        expect_part_of(&caught, &plain, INTEGRATORS[i]);
    }
}

Test(catcher, gets_the_photons_that_pass_through_glass)
{
    Film film = render_film(FILM("size = 1; samples = 32; transparent = true") TOP_VIEW
                            "roof(-1, 2, 0, shadow_catcher { color = 0 }); sun { }\n"
                            "box { min = [-9, 51, -9]; max = [9, 52, 9]; material = glass { } }\n"
                            "photon { photons = 60000; radius = 0.5 }");
    expect_near(mean_of(&film, "A"), 1 - 0.96 / 1.04, 0.03);
}

Test(catcher, adds_nothing_to_the_bins)
{
    Film film = render_film(FILM(
        "size = 1; samples = 4; transient = bins { count = 1; width = 99; overflow = \"clamp\" }")
                                TOP_VIEW FLOOR "point_light { position = [0, 1, 0] }");
    expect_near(mean_of(&film, "t0000.R"), 0, 0);
}

Test(catcher, variance_is_that_of_the_ratio)
{
    /* Each shadow ray is blocked with a probability of 0.25, which is the alpha test's own noise.
     */
    Film film = render_film(FILM("size = 1; samples = 4096; aovs = [\"variance\"]") TOP_VIEW FLOOR
                            "roof(-9, 18, 60, diffuse { color = 0; opacity = 0.25 })\n"
                            "sun { irradiance = 1e6 }; environment { color = 2 }");
    expect_near(mean_of(&film, "R"), 2 * 0.75, 0.05);
    expect_near(mean_of(&film, "variance.R") * 4096, 2 * 2 * 0.25 * 0.75, 0.05);
}

Test(catcher, takes_adaptive_samples_where_its_shadow_is_noisy)
{
    Film film = render_film(FILM(
        "size = [16, 1]; samples = 512; noise = 0.02; transparent = true; aovs = [\"samples\"]")
                                TOP_VIEW FLOOR
                            "sun { }; roof(-9, 9, 60, diffuse { color = 0; opacity = 0.5 })");
    cr_expect_eq(value_at(&film, "samples.Y", 2, 0), 512);
    cr_expect_eq(value_at(&film, "samples.Y", 14, 0), 16);
}

/* Over the left quarter of the image. */
static double alpha_error(const Film *film, double alpha)
{
    double sum = 0;
    for (uint32_t i = 0; i < 16 * 16; i++) {
        sum += pow(value_at(film, "A", i % 16, i / 16) - alpha, 2);
    }
    return sqrt(sum / (16 * 16));
}

Test(catcher, has_its_alpha_denoised)
{
    require_denoiser();
    Film film = render_film(
        FILM("size = [64, 16]; samples = 16; transparent = true; denoise = true") TOP_VIEW FLOOR
        "sun { }; roof(-9, 9, 60, diffuse { color = 0; opacity = 0.5 })");
    cr_expect_gt(alpha_error(&film, 0.5), 0.1);
    Error error = {0};
    Denoiser *denoiser = denoiser_open(DENOISE_ON_CPU, &error);
    cr_assert(denoiser && denoise_film(denoiser, &film, &error), "%s", error.message);
    denoiser_close(denoiser);
    cr_expect_lt(alpha_error(&film, 0.5), 0.04, "%g", alpha_error(&film, 0.5));
    expect_near(value_at(&film, "A", 56, 8), 0, 0.5 / 255);
}
