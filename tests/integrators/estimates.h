/* Compares an integrator with `path`, or with a known value. Pixels that share photons share their
 * noise, so the standard error is taken over whole pictures. */
#pragma once

#include "tests/integrators/frames.h"

enum { TRIALS = 12 };

typedef struct {
    double mean;
    double error;
} Estimate;

static inline Estimate estimate_from(size_t first_frame, int channel)
{
    double sum = 0;
    double squares = 0;
    for (size_t i = 0; i < TRIALS; i++) {
        Picture picture = read_frame(first_frame + i);
        double mean = picture_mean(&picture, channel);
        sum += mean;
        squares += mean * mean;
    }
    double variance = fmax(squares - sum * sum / TRIALS, 0) / (TRIALS - 1);
    return (Estimate){sum / TRIALS, sqrt(variance / TRIALS)};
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
 * `integrate`, which is that for some trials and `path` for the rest. */
static inline void compare_with_path(const char *shared, const char *const *scenes, size_t count)
{
    Text text = {0};
    text_append(
        &text,
        "fn tiny(samples, size = 8) = film { size = size; filter = \"box\"; precision = \"float\"\n"
        "    samples = samples; seed = trial }\n%s\n"
        "fn integrate(bounces = 4, samples = 48) { if (trial < %d) { tested(bounces) }\n"
        "    else { tiny(samples); path { bounces = bounces } } }",
        shared, TRIALS);
    render_trials(text.items, scenes, count, 2 * (size_t)TRIALS);
    array_free(&text);
    for (size_t i = 0; i < count; i++) {
        size_t first = 1 + 2 * i * TRIALS;
        expect_estimate(estimate_from(first, RED), estimate_from(first + TRIALS, RED), scenes[i]);
        expect_estimate(estimate_from(first, BLUE), estimate_from(first + TRIALS, BLUE), scenes[i]);
    }
}

#define expect_like_path(shared, scenes) compare_with_path(shared, scenes, COUNT_OF(scenes))

static inline void compare_with_values(const char *shared, const Reading *readings, size_t count)
{
    const char **scenes = allocate(count, sizeof *scenes);
    for (size_t i = 0; i < count; i++) {
        scenes[i] = readings[i].scene;
    }
    render_trials(shared, scenes, count, TRIALS);
    release(scenes);
    for (size_t i = 0; i < count; i++) {
        for (int channel = RED; channel <= BLUE; channel++) {
            expect_estimate(estimate_from(1 + i * TRIALS, channel),
                            (Estimate){readings[i].expected[channel], 0}, readings[i].scene);
        }
    }
}

#define expect_values(shared, readings) compare_with_values(shared, readings, COUNT_OF(readings))
