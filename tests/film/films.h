/* Scenes rendered on the test device inside the test's own process, and their channels. */
#pragma once

#include <criterion/criterion.h>

#include "parser/document.h"
#include "src/base/log.h"
#include "src/base/memory.h"
#include "src/film/channels.h"
#include "src/render/renderer.h"
#include "tests/support/command.h"
#include "tests/support/scratch.h"

#define FIRST_SURFACE_AOVS "\"id\", \"part\", \"surface_normal\", \"material\""

#define EVERY_AOV                                                                                 \
    "aovs = [\"albedo\", \"normal\", \"depth\", \"position\", \"uv\", \"emission\", \"direct\", " \
    "\"indirect\", \"variance\", \"samples\", \"cryptomatte\", " FIRST_SURFACE_AOVS "]"

/* A film node of floats under a box filter, with these properties too. */
#define FILM(properties) "film { filter = \"box\"; precision = \"float\"; " properties " }\n"

/* It lasts as long as the test. */
typedef struct {
    Scene scene;
    Renderer *renderer;
} Fixture;

static inline Device *film_device(void)
{
    static Device *device;
    Error error = {0};
    DeviceKind kind = strcmp(test_device(), "cpu") == 0 ? DEVICE_CPU : DEVICE_CUDA;
    device = device ? device : device_open((DeviceChoice){.kind = kind, .threads = 2}, &error);
    cr_assert(device, "%s", error.message);
    return device;
}

static inline Fixture load_fixture(const char *text, SceneOverrides overrides)
{
    Error error = {0};
    Document *document =
        document_open(&(DocumentOptions){.path = scratch_write("fixture.scn", text)}, &error);
    Fixture fixture = {.renderer = renderer_create(film_device())};
    cr_assert(document && document_evaluate(document, 1, &error) &&
                  scene_compile(&fixture.scene, document_description(document), &overrides,
                                scene_cache_create(), &error) &&
                  renderer_load(fixture.renderer, &fixture.scene, &error),
              "%s\n%s", error.message, text);
    return fixture;
}

static inline void add_samples(const Fixture *fixture, uint32_t first, uint32_t end)
{
    Error error = {0};
    cr_assert(renderer_add_samples(fixture->renderer, first, end, &error), "%s", error.message);
}

/* Frees the fixture's renderer. */
static inline Film finish_fixture(Fixture *fixture)
{
    Error error = {0};
    Film film = film_create(&fixture->scene.film);
    cr_assert(renderer_read_film(fixture->renderer, &film, &error), "%s", error.message);
    renderer_free(fixture->renderer);
    fixture->renderer = NULL;
    return film;
}

static inline Film render_film_with(const char *text, SceneOverrides overrides)
{
    Fixture fixture = load_fixture(text, overrides);
    add_samples(&fixture, 0, fixture.scene.film.samples);
    return finish_fixture(&fixture);
}

#define render_film(...) render_film_with(format_text(__VA_ARGS__), (SceneOverrides){0})

static inline float channel_at(const Film *film, Channel channel, uint32_t x, uint32_t y)
{
    float *row = allocate(film->settings.window.width, sizeof *row);
    film_develop_row(film, &channel, y, row);
    float value = row[x];
    release(row);
    return value;
}

/* `x` and `y` count from the window's corner. */
static inline double value_at(const Film *film, const char *name, uint32_t x, uint32_t y)
{
    for (size_t i = 0; i < film_channel_count(&film->settings); i++) {
        Channel channel = film_channel(&film->settings, i);
        if (strcmp(channel.name, name) == 0) {
            return (double)channel_at(film, channel, x, y);
        }
    }
    cr_assert_fail("there is no channel %s", name);
    return 0;
}

/* Repeats a statement for every `x` and `y` of the window. */
#define EACH_PIXEL(film)                                          \
    for (uint32_t y = 0; y < (film)->settings.window.height; y++) \
        for (uint32_t x = 0; x < (film)->settings.window.width; x++)

static inline double mean_of(const Film *film, const char *name)
{
    double sum = 0;
    EACH_PIXEL(film)
    {
        sum += value_at(film, name, x, y);
    }
    return sum / (film->settings.window.width * film->settings.window.height);
}

#define expect_near(found, wanted, tolerance)                                          \
    cr_expect_leq(fabs((found) - (wanted)), tolerance, "%s is %.7g, not %.7g", #found, \
                  (double)(found), (double)(wanted))

/* Every channel of the part, bit for bit. */
static inline void expect_part_of(const Film *part, const Film *whole, const char *what)
{
    Window window = part->settings.window;
    Window outer = whole->settings.window;
    for (size_t i = 0; i < film_channel_count(&part->settings); i++) {
        Channel channel = film_channel(&part->settings, i);
        int unlike = 0;
        EACH_PIXEL(part)
        {
            unlike += channel_at(part, channel, x, y) !=
                      channel_at(whole, channel, window.x - outer.x + x, window.y - outer.y + y);
        }
        cr_expect_eq(unlike, 0, "%d pixels of %s differ under %s", unlike, channel.name, what);
    }
}
