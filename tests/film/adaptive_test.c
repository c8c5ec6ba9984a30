/* Which pixels adaptive sampling stops, and how noisy it leaves them. */
#include "tests/film/films.h"

#define ADAPTIVE(properties) FILM("aovs = [\"samples\"]; " properties)

#define FLAT_VIEW "camera { projection = \"orthographic\"; height = 2 }\n"

/* A wall of radiance `level`. Each sample finds it with a known probability, so the noise is known.
 */
#define SPECKLED_WALL \
    "quad { scale = 9; emission = %g / %g; material = diffuse { color = 0; opacity = %g } }\n"
#define SPECKLES(level, probability) level, probability, probability

static double relative_error(const Film *film, double level)
{
    double sum = 0;
    EACH_PIXEL(film)
    {
        sum += pow(value_at(film, "R", x, y) / level - 1, 2);
    }
    return sqrt(sum / (film->settings.window.width * film->settings.window.height));
}

Test(adaptive, ends_once_every_pixel_has_converged)
{
    Fixture fixture = load_fixture(ADAPTIVE("size = 8; samples = 1000000; noise = 0.005") FLAT_VIEW
                                   "environment { }",
                                   (SceneOverrides){0});
    add_samples(&fixture, 0, 63);
    cr_expect_not(renderer_has_converged(fixture.renderer));
    add_samples(&fixture, 63, 1000000);
    cr_expect(renderer_has_converged(fixture.renderer));
    Film film = finish_fixture(&fixture);
    cr_expect_eq(film.samples, 64);
    expect_near(mean_of(&film, "samples.Y"), 64, 0);
    expect_near(mean_of(&film, "R"), 1, 1e-6);
}

/* 400 samples would just meet the target. */
Test(adaptive, meets_its_target_however_dark_the_picture)
{
    const double levels[] = {1e-6, 1, 1e6};
    for (size_t i = 0; i < COUNT_OF(levels); i++) {
        Film film = render_film(ADAPTIVE("size = 12; samples = 100000; noise = 0.05")
                                    FLAT_VIEW SPECKLED_WALL,
                                SPECKLES(levels[i], 0.5));
        cr_expect_lt(relative_error(&film, levels[i]), 0.05);
        cr_expect_lt(mean_of(&film, "samples.Y"), 1200);
        expect_near(mean_of(&film, "R") / levels[i], 1, 0.015);
    }
}

Test(adaptive, goes_on_where_light_is_rare)
{
    const char *const backgrounds[] = {"", "environment { color = 0.01 }"};
    for (size_t i = 0; i < COUNT_OF(backgrounds); i++) {
        Film film = render_film(ADAPTIVE("size = 16; samples = 2048; noise = 0.05")
                                    FLAT_VIEW SPECKLED_WALL "%s",
                                SPECKLES(1.0, 0.002), backgrounds[i]);
        cr_expect_gt(mean_of(&film, "samples.Y"), 1900);
        expect_near(mean_of(&film, "R"), 1, 0.1);
    }
}

Test(adaptive, waits_on_black_pixels_unless_they_are_transparent)
{
    const char *const view = "camera { }; sphere { center = [0, 0, 9]; emission = 1 }";
    Film black = render_film(ADAPTIVE("size = 4; samples = 999; noise = 0.05") "%s", view);
    Film clear = render_film(
        ADAPTIVE("size = 4; samples = 999; noise = 0.05; transparent = true") "%s", view);
    expect_near(mean_of(&black, "samples.Y"), 256, 0);
    expect_near(mean_of(&clear, "samples.Y"), 16, 0);
}

/* An edge through every pixel. Independent samples would need 2,750. Stratified halves differ by at
 * most one sample, which is within the target by 256. */
Test(adaptive, credits_stratified_samples)
{
    Film film = render_film(ADAPTIVE("size = [1, 16]; samples = 9999; noise = 0.02") FLAT_VIEW
                            "quad { corner = [0.003, -1, 0]; emission = 1 }");
    cr_expect_leq(mean_of(&film, "samples.Y"), 256);
    cr_expect_lt(relative_error(&film, 0.476), 0.02);
}

Test(adaptive, shows_no_tiles)
{
    Film film =
        render_film(ADAPTIVE("size = 64; samples = 9999; noise = 0.15") FLAT_VIEW SPECKLED_WALL,
                    SPECKLES(1.0, 0.5));
    double inner = mean_of(&film, "samples.Y");
    double seam = 0;
    for (uint32_t i = 0; i < 64; i++) {
        for (uint32_t side = TILE_SIDE - 1; side <= TILE_SIDE; side++) {
            seam += value_at(&film, "samples.Y", i, side) + value_at(&film, "samples.Y", side, i);
        }
    }
    expect_near(seam / 256 / inner, 1, 0.15);
}

Test(adaptive, spends_samples_only_near_noise_and_weighs_every_channel_by_them)
{
    Film film = render_film(
        FILM("size = [24, 2]; samples = 256; noise = 0.02; " EVERY_AOV
             "; transient = bins { count = 1; overflow = \"clamp\" }") FLAT_VIEW
        "quad { scale = 99; emission = 1; material = diffuse { color = [0, 0.5, 0] } }\n"
        "quad { corner = [0, -9, 1]; u = [99, 0, 0]; v = [0, 99, 0]\n"
        "    material = diffuse { color = 0; opacity = 0.5 } }");
    expect_near(value_at(&film, "samples.Y", 23, 0), 256, 0);
    expect_near(value_at(&film, "samples.Y", 0, 0), 16, 0);
    const char *const ones[] = {"R", "emission.R", "t0000.R", "normal.Z", "CryptoObject00.g"};
    for (size_t i = 0; i < COUNT_OF(ones); i++) {
        expect_near(value_at(&film, ones[i], 0, 0), 1, 1e-5);
    }
}
