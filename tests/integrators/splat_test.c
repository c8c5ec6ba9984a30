/* Splatting, against the same sums in doubles. */
#include "tests/integrators/frames.h"

enum { WIDTH = 7, HEIGHT = 5, POINTS = 40 };

/* Pixels are 1 wide, on the plane z = 5. */
#define STAGE                                                                          \
    "look([0, 0, 5], 0, 5)\n"                                                          \
    "fn plain() = film { size = [7, 5]; precision = \"float\" }\n"                     \
    "fn timed(count, start, width, overflow = \"drop\") = film { size = [7, 5]\n"      \
    "    precision = \"float\"; transient = bins { count = count; start = start\n"     \
    "        width = width; overflow = overflow } }\n"                                 \
    "let places = [[3 * sin(i), 2 * cos(3 * i), 4 * sin(7 * i)] for i in range(40)]\n" \
    "let colors = [[(i + 1) / 40, 0.5, i % 3 / 2] for i in range(40)]\n"               \
    "let cloud = points { positions = places; colors = colors }\n"

typedef struct {
    const char *scene;
    double falloff;
    double start;
    double width;
    double grey; /* every point's colour, if it is not 0 */
    int count;
    bool clamps;
} Case;

static double color_of(const Case *test, int i, int channel)
{
    double color[] = {(i + 1) / 40.0, 0.5, i % 3 / 2.0};
    return test->grey > 0 ? test->grey : color[channel];
}

/* The light from the points whose distances are in a range. */
static double light_between(const Case *test, int pixel, int channel, double near, double far)
{
    int row = pixel / WIDTH;
    double x = pixel % WIDTH - 3;
    double y = 2 - row;
    double sum = 0;
    for (int i = 0; i < POINTS; i++) {
        double distance = hypot(hypot(3 * sin(i) - x, 2 * cos(3 * i) - y), 4 * sin(7 * i) - 5);
        if (distance >= near && distance < far) {
            sum += color_of(test, i, channel) / pow(distance, test->falloff);
        }
    }
    return sum;
}

/* A point within rounding of an end of the range may fall on either side. */
static void expect_range(const Case *test, const Picture *picture, double near, double far)
{
    const double doubt = 1e-5;
    for (int pixel = 0; pixel < WIDTH * HEIGHT; pixel++) {
        for (int channel = RED; channel <= BLUE; channel++) {
            double least = light_between(test, pixel, channel, near + doubt, far - doubt);
            double most = light_between(test, pixel, channel, near - doubt, far + doubt);
            double found = (double)picture->planes[channel][pixel];
            if (!(found >= least * 0.9999 && found <= most * 1.0001)) {
                cr_assert_fail("pixel %d has %g, not %g, between %g and %g: %s", pixel, found, most,
                               near, far, test->scene);
            }
        }
    }
}

static void expect_case(size_t frame, const Case *test)
{
    Picture plain = read_frame(frame);
    expect_range(test, &plain, 0, HUGE_VAL);
    /* Reading a layer decodes them all, so of many only some are read. */
    for (int bin = test->count - 1; bin >= 0; bin -= 1 + test->count / 50) {
        Picture layer = read_bin(frame, bin);
        double near = test->start + bin * test->width;
        expect_range(test, &layer, test->clamps && bin == 0 ? 0 : near,
                     test->clamps && bin == test->count - 1 ? HUGE_VAL : near + test->width);
    }
}

static const Case CASES[] = {
    {"splat { }; plain(); cloud", .count = 0},
    {"splat { falloff = 2 }; plain(); cloud; box { }; sun { }", .falloff = 2},
    {"splat { falloff = 2 }; plain(); cloud; points { positions = [[0, 0, -1e7]]; radius = 1 }",
     .falloff = 2},
    {"splat { }; timed(8, 3, 0.5); cloud", .count = 8, .start = 3, .width = 0.5},
    {"splat { falloff = 1.5 }; timed(8, 3, 0.5, \"clamp\"); cloud", .falloff = 1.5, .count = 8,
     .start = 3, .width = 0.5, .clamps = true},
    {"splat { falloff = 2 }; timed(700, 0, 0.012); cloud", .falloff = 2, .count = 700,
     .width = 0.012},
    {"splat { }; timed(700, 0, 0.012); points { positions = places }", .count = 700, .width = 0.012,
     .grey = 1},
    {"splat { falloff = 4 }; timed(12, 0, 1); points { positions = places; colors = 0.25 }",
     .falloff = 4, .count = 12, .width = 1, .grey = 0.25},
    {"splat { falloff = 1 }; plain()\n"
     "points { positions = places; colors = colors; material = metal { }; visible = false }",
     .falloff = 1},
    {"splat { falloff = 1 }; plain(); points { colors = colors; scale = [2, -1, 4]\n"
     "    translate = 1; positions = [(p - 1) / [2, -1, 4] for p in places] }",
     .falloff = 1},
    {"splat { falloff = 1 }; timed(12, 0, 1)\n"
     "let turned = stored(points { positions = [[p.y, -p.x, p.z] / 2 for p in places] })\n"
     "for (i in range(3)) { instance { of = turned; scale = 2; rotate = [0, 0, 90] } }",
     .falloff = 1, .count = 12, .width = 1, .grey = 3},
};

Test(splat, adds_every_point_to_the_bin_of_its_distance)
{
    const char *scenes[COUNT_OF(CASES)];
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        scenes[i] = CASES[i].scene;
    }
    render_frames(STAGE, scenes);
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        expect_case(i + 1, &CASES[i]);
    }
}

Test(splat, needs_points_and_an_orthographic_camera)
{
    scratch_write("lens.scn", "splat { }; camera { }; points { positions = [[0, 0, 0]] }");
    expect_failure(run_render("lens.scn --check"), STATUS_BAD_SCENE, "orthographic");
    scratch_write("ball.scn", "splat { }; camera { projection = \"orthographic\" }; sphere { }");
    expect_failure(run_render("ball.scn --check"), STATUS_BAD_SCENE, "only 'points'");
}
