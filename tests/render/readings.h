/* Readings of radiance, each from a small scene of its own. They are the frames of one animation,
 * so that many cost a single start of the program. All the pixels of a frame estimate the same
 * value, and their spread gives the tolerance. */
#pragma once

#include <criterion/criterion.h>
#include <math.h>
#include <stdio.h>

#include "src/base/memory.h"
#include "src/base/text.h"
#include "tests/support/command.h"
#include "tests/support/picture.h"
#include "tests/support/scratch.h"

typedef struct {
    const char *scene;
    double expected[3];
} Reading;

#define GREY(value)         \
    {                       \
        value, value, value \
    }

/* What every scene may use. `look` and `at` are cameras that see one point. In an animation an
 * outermost group is an instance unless it is small, so `stored` pads one with empty faces. */
#define VOCABULARY                                                                           \
    "fn look(from, to = 0, height = 1e-4) = camera { position = from; look_at = to\n"        \
    "    projection = \"orthographic\"; height = height }\n"                                 \
    "fn at(x, y) = look([x, y, 5], [x, y, 0])\n"                                             \
    "fn stored(shapes) = group { shapes; mesh { positions = [[0, 0, 0] for i in range(3)]\n" \
    "    faces = [[0, 1, 2] for i in range(4100)]; emission = 0 } }\n"                       \
    "let white = diffuse { color = 1 }\n"                                                    \
    "let black = diffuse { color = 0 }\n"                                                    \
    "let sky = environment { }\n"                                                            \
    "let direct = path { bounces = 1 }\n"

static inline double standard_error(const Picture *picture, int channel)
{
    int count = picture->width * picture->height;
    double mean = picture_mean(picture, channel);
    double squares = 0;
    for (int i = 0; i < count; i++) {
        squares += pow((double)picture->planes[channel][i] - mean, 2);
    }
    return sqrt(squares / (count - 1) / count);
}

/* Five standard errors, and 0.1% for rounding. A reading too noisy to show a fault fails too. */
static inline void expect_reading(const Reading *reading, const Picture *picture)
{
    const double *expected = reading->expected;
    double brightest = fmax(fmax(expected[RED], expected[GREEN]), fmax(expected[BLUE], 1e-3));
    double means[3];
    double noise = 0;
    bool is_right = true;
    for (int channel = RED; channel <= BLUE; channel++) {
        double tolerance = 5 * standard_error(picture, channel) + 1e-3 * brightest;
        means[channel] = picture_mean(picture, channel);
        is_right &= fabs(means[channel] - expected[channel]) <= tolerance;
        noise = fmax(noise, tolerance);
    }
    cr_expect(is_right && noise <= 0.03 * brightest,
              "[%.4g, %.4g, %.4g] +- %.2g, not [%.4g, %.4g, %.4g], from\n%s", means[RED],
              means[GREEN], means[BLUE], noise, expected[RED], expected[GREEN], expected[BLUE],
              reading->scene);
}

static inline Picture read_frame(size_t frame)
{
    char name[32];
    snprintf(name, sizeof name, "%02zu.exr", frame);
    return read_picture(name);
}

/* `shared` runs before each scene. */
static inline Run take_readings(const char *shared, const Reading *readings, size_t count,
                                int samples)
{
    Text text = {0};
    text_append(&text, "film { size = [8, 8]; filter = \"box\"; precision = \"float\" }\n%s%s\n",
                VOCABULARY, shared);
    for (size_t i = 0; i < count; i++) {
        text_append(&text, "if (frame == %zu) {\n%s\n}\n", i + 1, readings[i].scene);
    }
    scratch_write("readings.scn", text.items);
    array_free(&text);
    Run run = expect_success(run_render("readings.scn -f 1-%zu -s %d -o '##.exr'", count, samples));
    for (size_t i = 0; i < count; i++) {
        Picture picture = read_frame(i + 1);
        expect_reading(&readings[i], &picture);
    }
    return run;
}

#define expect_readings(shared, readings, samples) \
    take_readings(shared, readings, COUNT_OF(readings), samples)
