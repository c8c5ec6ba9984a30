/* The channels that come from radiance: alpha, the light-path layers, and variance. */
#include "tests/film/films.h"

#define ROOM                                                                                   \
    "camera { position = [0, 1, 4]; look_at = [0, 0.5, 0] }\n"                                 \
    "plane { }; quad { translate = [0, 1, -1] }; environment { color = 0.3 }\n"                \
    "sphere { center = [1, 1, 0]; radius = 0.3; emission = 4 }\n"                              \
    "sphere { center = [-0.6, 0.4, 0]; radius = 0.4; material = metal { } }\n"                 \
    "point_light { position = [0, 2, 1] }\n"                                                   \
    "quad { rotate = [90, 0, 0]; translate = [0, 3, 0]; scale = 4; material = glass { thin = " \
    "true } }\n"

#define LAYERS "aovs = [\"emission\", \"direct\", \"indirect\"]"

Test(layers, are_what_each_further_bounce_adds)
{
    const char *const integrators[] = {"path {", "whitted {", "photon { photons = 2000;"};
    for (size_t i = 0; i < COUNT_OF(integrators); i++) {
        Film limited[3];
        const char *type = integrators[i];
        for (int j = 0; j < 3; j++) {
            limited[j] =
                render_film(FILM("size = 12; samples = 4") ROOM "%s bounces = %d }", type, j * j);
        }
        Film film =
            render_film(FILM("size = 12; samples = 4; " LAYERS) ROOM "%s bounces = 4 }", type);
        cr_expect_gt(mean_of(&film, "indirect.R"), 1e-3, "%s", type);
        EACH_PIXEL(&film)
        {
            double emission = value_at(&film, "emission.R", x, y);
            double once = emission + value_at(&film, "direct.R", x, y);
            double all = once + value_at(&film, "indirect.R", x, y);
            expect_near(emission, value_at(&limited[0], "R", x, y), 1e-5);
            expect_near(once, value_at(&limited[1], "R", x, y), 1e-5);
            expect_near(all, value_at(&limited[2], "R", x, y), 1e-5);
            expect_near(all, value_at(&film, "R", x, y), 1e-5);
        }
    }
}

Test(layers, are_clamped_together)
{
    Film plain = render_film(FILM("size = 12; samples = 4") ROOM "path { clamp = 0.2 }");
    Film film = render_film(FILM("size = 12; samples = 4; " LAYERS) ROOM "path { clamp = 0.2 }");
    EACH_PIXEL(&film)
    {
        double all = value_at(&film, "emission.G", x, y) + value_at(&film, "direct.G", x, y) +
                     value_at(&film, "indirect.G", x, y);
        expect_near(all, value_at(&plain, "G", x, y), 1e-6);
        cr_expect_leq(all, 0.200001);
    }
}

Test(layers, count_ambient_light_as_indirect)
{
    Film film = render_film(
        FILM("size = 1; samples = 1; " LAYERS) "quad { scale = 9 }; camera { }\n"
                                               "whitted { ambient = 0.5 }; sun { direction = [0, "
                                               "0, -1]; irradiance = pi }");
    expect_near(mean_of(&film, "emission.R"), 0, 0);
    expect_near(mean_of(&film, "direct.R"), 0.5, 1e-5);
    expect_near(mean_of(&film, "indirect.R"), 0.25, 1e-5);
}

#define FLAT_VIEW \
    "camera { projection = \"orthographic\"; height = 1 }; environment { color = 1 }\n"

Test(alpha, is_the_coverage_under_every_integrator)
{
    const char *const integrators[] = {"path { }", "whitted { }", "photon { photons = 100 }"};
    for (size_t i = 0; i < COUNT_OF(integrators); i++) {
        Film film = render_film(FILM("size = [3, 1]; samples = 64; transparent = true") FLAT_VIEW
                                "quad { corner = [-9.0001, -9, 0]; u = [9, 0, 0]; v = [0, 18, 0]; "
                                "material = metal { color = 1 } }\n%s",
                                integrators[i]);
        for (uint32_t x = 0; x < 3; x++) {
            expect_near(value_at(&film, "A", x, 0), 1 - 0.5 * x, 1e-6);
            expect_near(value_at(&film, "R", x, 0), 1 - 0.5 * x, 1e-5);
        }
    }
}

Test(alpha, is_what_is_stopped_on_the_way_to_the_background)
{
    const struct {
        const char *shape;
        double alpha;
    } cases[] = {
        {"quad { visible = false }", 0},
        {"box { material = invisible { } }", 0},
        {"quad { material = diffuse { opacity = 0.25 } }", 0.25},
        {"quad { material = glass { thin = true } }", 1},
        {"box { material = invisible { }; medium = medium { absorption = 0.5 } }", 1 - exp(-1)},
        {"box { material = invisible { }; medium = medium { scattering = 0.5 } }", 1 - exp(-1)},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Film film = render_film(FILM("size = 4; samples = 1024; transparent = true") FLAT_VIEW "%s",
                                cases[i].shape);
        expect_near(mean_of(&film, "A"), cases[i].alpha, 0.015);
    }
}

/* Half of the samples are 0 and half are 2. The photons come in two parts. */
Test(variance, is_that_of_the_mean)
{
    const char *const integrators[] = {"path { }", "photon { photons = 2000; bounces = 10000 }"};
    for (size_t i = 0; i < COUNT_OF(integrators); i++) {
        Film film = render_film(
            FILM("size = 1; samples = 8; transparent = true; aovs = [\"variance\", "
                 "\"samples\"]") "camera { projection = \"orthographic\"; height = 1 }\n"
                                 "quad { corner = [0, -1, 0]; emission = 2; material = diffuse "
                                 "{ color = 0 } }\n%s",
            integrators[i]);
        expect_near(mean_of(&film, "R"), 1, 1e-6);
        expect_near(mean_of(&film, "A"), 0.5, 1e-6);
        expect_near(mean_of(&film, "variance.R"), 1.0 / 7, 1e-6);
        expect_near(mean_of(&film, "samples.Y"), 8, 0);
    }
}

Test(layers, are_refused_by_splat)
{
    const char *const asked[] = {"aovs = [\"depth\"]", "transparent = true", "noise = 0.1",
                                 "denoise = true"};
    for (size_t i = 0; i < COUNT_OF(asked); i++) {
        scratch_write("a.scn",
                      format_text("film { %s }; splat { }; points { positions = [[0, 0, 0]] }\n"
                                  "camera { projection = \"orthographic\" }",
                                  asked[i]));
        expect_failure(run_render("--check a.scn"), STATUS_BAD_SCENE, "its film cannot have");
    }
}
