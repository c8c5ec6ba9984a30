/* Holds an integrator to `path`, or to a known value. Pixels that share photons share their noise,
 * so it is measured between whole pictures. */
#pragma once

#include "tests/integrators/frames.h"

enum { TAKES = 12 };

typedef struct {
    double mean;
    double error;
} Estimate;

static inline Estimate estimate_from(size_t first_frame, int channel)
{
    double sum = 0;
    double squares = 0;
    for (size_t i = 0; i < TAKES; i++) {
        Picture picture = read_frame(first_frame + i);
        double mean = picture_mean(&picture, channel);
        sum += mean;
        squares += mean * mean;
    }
    double variance = fmax(squares - sum * sum / TAKES, 0) / (TAKES - 1);
    return (Estimate){sum / TAKES, sqrt(variance / TAKES)};
}

/* Five standard errors, and 0.1% for rounding. Too much noise to show a fault fails too. */
static inline void expect_estimate(Estimate found, Estimate wanted, const char *scene)
{
    double tolerance = 5 * hypot(found.error, wanted.error) + 1e-3 * wanted.mean;
    cr_expect(fabs(found.mean - wanted.mean) <= tolerance && tolerance < 0.08 * wanted.mean,
              "%.4g +- %.2g, not %.4g +- %.2g, from\n%s", found.mean, found.error, wanted.mean,
              wanted.error, scene);
}

/* `shared` defines `tested(bounces)`, which adds a film and an integrator. Each scene calls
 * `integrate`, which is that for some takes and `path` for the rest. */
static inline void compare_with_path(const char *shared, const char *const *scenes, size_t count)
{
    Text text = {0};
    text_append(
        &text,
        "fn tiny(samples, size = 8) = film { size = size; filter = \"box\"; precision = \"float\"\n"
        "    samples = samples; seed = take }\n%s\n"
        "fn integrate(bounces = 4, samples = 48) { if (take < %d) { tested(bounces) }\n"
        "    else { tiny(samples); path { bounces = bounces } } }",
        shared, TAKES);
    render_takes(text.items, scenes, count, 2 * (size_t)TAKES);
    array_free(&text);
    for (size_t i = 0; i < count; i++) {
        size_t first = 1 + 2 * i * TAKES;
        expect_estimate(estimate_from(first, RED), estimate_from(first + TAKES, RED), scenes[i]);
        expect_estimate(estimate_from(first, BLUE), estimate_from(first + TAKES, BLUE), scenes[i]);
    }
}

#define expect_like_path(shared, scenes) compare_with_path(shared, scenes, COUNT_OF(scenes))

static inline void compare_with_values(const char *shared, const Reading *readings, size_t count)
{
    const char **scenes = allocate(count, sizeof *scenes);
    for (size_t i = 0; i < count; i++) {
        scenes[i] = readings[i].scene;
    }
    render_takes(shared, scenes, count, TAKES);
    release(scenes);
    for (size_t i = 0; i < count; i++) {
        for (int channel = RED; channel <= BLUE; channel++) {
            expect_estimate(estimate_from(1 + i * TAKES, channel),
                            (Estimate){readings[i].expected[channel], 0}, readings[i].scene);
        }
    }
}

#define expect_values(shared, readings) compare_with_values(shared, readings, COUNT_OF(readings))
