/* Glass in front of a transparent background. */
#include "tests/film/films.h"

#define SEE_THROUGH                                                                            \
    FILM("size = 1; samples = 4096; transparent = true; transparent_glass = true; " EVERY_AOV) \
    "camera { projection = \"orthographic\"; height = 0.1 }; environment { color = 1 }\n"

static const char *const INTEGRATORS[] = {"path { }", "whitted { }", "photon { photons = 1 }"};

typedef struct {
    const char *shapes;
    double alpha;
    double red;
} Case;

static void expect_cases(const Case *cases, size_t count)
{
    for (size_t i = 0; i < count * COUNT_OF(INTEGRATORS); i++) {
        const Case *one = &cases[i % count];
        Film film = render_film(SEE_THROUGH "%s; %s", one->shapes, INTEGRATORS[i / count]);
        double alpha = mean_of(&film, "A");
        double red = mean_of(&film, "R");
        cr_expect(fabs(alpha - one->alpha) < 0.006 && fabs(red - one->red) < 0.006,
                  "%s under %s has alpha %g and red %g", one->shapes, INTEGRATORS[i / count], alpha,
                  red);
    }
}

Test(transparent_glass, has_the_alpha_that_it_does_not_transmit_and_keeps_its_reflections)
{
    const double solid = 0.96 * 0.96;
    const double pane = 0.96 / 1.04;
    const Case cases[] = {
        {"box { material = glass { } }", 1 - solid, 1 - solid},
        {"box { material = principled { color = 1; roughness = 0; transmission = 1 } }", 1 - solid,
         1 - solid},
        {"quad { material = glass { thin = true } }", 1 - pane, 1 - pane},
        {"quad { material = glass { thin = true; color = [1, 0.5, 0] } }", 1 - pane / 2, 1 - pane},
        {"box { min = -1; max = 1; material = glass { ior = 1 }; medium = medium { absorption = "
         "0.5 } }",
         1 - exp(-1), 0},
        {"box { min = -1; max = 1; material = glass { priority = 1 } }\n"
         "sphere { radius = 0.5; material = glass { ior = 2 } }",
         1 - solid, 1 - solid},
    };
    expect_cases(cases, COUNT_OF(cases));
}

Test(transparent_glass, is_opaque_where_the_ray_is_reflected_or_stopped)
{
    const Case cases[] = {
        {"quad { material = metal { color = 1 } }", 1, 1},
        {"quad { material = glass { thin = true } }\n"
         "quad { translate = [0, 0, -1]; material = metal { color = 1 } }",
         1, 1},
        {"quad { material = glass { thin = true } }\n"
         "quad { translate = [0, 0, -1]; material = diffuse { color = 0 } }",
         1, 1 - 0.96 / 1.04},
    };
    expect_cases(cases, COUNT_OF(cases));
}

Test(transparent_glass, leaves_rough_glass_opaque_before_or_behind_smooth_glass)
{
    for (int z = -2; z <= 2; z += 4) {
        Film film = render_film(
            SEE_THROUGH
            "box { material = glass { } }\n"
            "quad { translate = [0, 0, %d]; material = glass { thin = true; roughness = 0.3 } }",
            z);
        expect_near(mean_of(&film, "A"), 1, 0);
    }
}

Test(transparent_glass, warns_on_an_opaque_film)
{
    scratch_write("a.scn", "film { transparent_glass = true }; sphere { }");
    Run run = run_render("--check a.scn");
    expect_success(run);
    cr_expect(contains(run.err, "a.scn:1:28: warning: 'transparent_glass' does nothing"), "%s",
              run.err);
}
