/* However a render is cut up, by a crop, by calls or by a restore, its pixels are the same. */
#include "tests/film/films.h"

#define STAGE                                                                              \
    "camera { projection = \"orthographic\"; position = [0, 1, 4]; height = 4 }\n"         \
    "disk { center = [0, -1.01, 0]; radius = 3 }; sphere { material = glass { } }\n"       \
    "points { positions = [[2 * sin(i), cos(i), -2] for i in range(30)]; radius = 0.2 }\n" \
    "quad { translate = [1, 0, 2]; material = diffuse { opacity = 0.5 } }\n"               \
    "point_light { position = 2 }; environment { color = 0.2 }\n"

#define CATCHER "plane { point = [0, -1.1, 0]; material = shadow_catcher { } }; "

#define BINS "transient = bins { count = 3; width = 4 }"

static const char *const SETUPS[] = {
    "film { samples = 3; transparent = true; " EVERY_AOV "; " BINS " }; path { bounces = 3 }",
    "film { samples = 3; " EVERY_AOV "; " BINS " }; whitted { bounces = 3 }",
    "film { samples = 3; " EVERY_AOV " }; photon { photons = 3000; bounces = 3 }",
    "film { samples = 70; noise = 0.06; " EVERY_AOV "; " BINS " }; path { bounces = 2 }",
    "film { " BINS " }; splat { }",
    CATCHER "film { samples = 3; transparent = true; transparent_glass = true }; whitted { }",
    CATCHER "film { samples = 3; " EVERY_AOV " }; photon { photons = 3000; bounces = 3 }",
    CATCHER "film { samples = 70; noise = 0.06; transparent = true }; path { bounces = 2 }",
};

static const SceneOverrides WHOLE = {.width = 44, .height = 36};

Test(crop, is_the_same_pixels_as_the_whole)
{
    const Window windows[] = {{5, 20, 21, 11}, {33, 30, 11, 4}};
    for (size_t i = 0; i < COUNT_OF(SETUPS); i++) {
        const char *text = format_text(STAGE "%s", SETUPS[i]);
        Film whole = render_film_with(text, WHOLE);
        for (size_t j = 0; j < COUNT_OF(windows); j++) {
            SceneOverrides cropped = WHOLE;
            cropped.crop = windows[j];
            Film part = render_film_with(text, cropped);
            cr_expect_gt(mean_of(&part, "R"), 0);
            expect_part_of(&part, &whole, SETUPS[i]);
        }
    }
}

Test(restore, goes_on_as_if_unbroken)
{
    SceneOverrides overrides = WHOLE;
    overrides.crop = (Window){20, 10, 8, 8};
    for (size_t i = 0; i < COUNT_OF(SETUPS); i++) {
        const char *text = format_text(STAGE "%s", SETUPS[i]);
        Film unbroken = render_film_with(text, overrides);
        Film film = {0};
        for (uint32_t first = 0; first < unbroken.settings.samples; first = 2 * first + 1) {
            Fixture fixture = load_fixture(text, overrides);
            Error error = {0};
            cr_assert(first == 0 || renderer_restore_film(fixture.renderer, &film, &error));
            add_samples(&fixture, first, min_word(2 * first + 1, unbroken.settings.samples));
            film = finish_fixture(&fixture);
        }
        cr_expect_eq(film.samples, unbroken.samples);
        expect_part_of(&film, &unbroken, SETUPS[i]);
    }
}

Test(crop, must_lie_within_the_film)
{
    Error error = {0};
    Document *document = document_open(
        &(DocumentOptions){.path = scratch_write("a.scn", "film { size = 8 }; sphere { }")},
        &error);
    cr_assert(document && document_evaluate(document, 1, &error));
    const Window windows[] = {{4, 0, 5, 8}, {0, 8, 1, 1}, {UINT32_MAX, 0, 2, 1}};
    for (size_t i = 0; i < COUNT_OF(windows); i++) {
        Scene scene;
        cr_expect_not(scene_compile(&scene, document_description(document),
                                    &(SceneOverrides){.crop = windows[i]}, scene_cache_create(),
                                    &error));
        cr_expect_eq(error.status, STATUS_BAD_COMMAND);
    }
}
