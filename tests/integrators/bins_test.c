/* Transient films, under path and whitted. */
#include <openexr.h>

#include "tests/integrators/frames.h"

enum { BINS = 16, NO_BIN = -1 };

/* The camera is 5 from the wall and the lamp 2.5. The first trial is path's. */
#define STAGE                                                                                      \
    "fn timed(start = 0, width = 1, overflow = \"drop\", unwarp = false, size = 2, samples = 64) " \
    "=\n"                                                                                          \
    "    film { size = size; samples = samples; filter = \"box\"; precision = \"float\"\n"         \
    "        transient = bins { count = 16; start = start; width = width\n"                        \
    "            overflow = overflow; unwarp = unwarp } }\n"                                       \
    "if (trial == 0) { path { bounces = 2 } } else { whitted { bounces = 2 } }\n"                  \
    "let wall = quad { material = white }\n"                                                       \
    "fn lamp(power = 1) = point_light { position = [0, 0, 2.5]; intensity = 6.25 * pi * power }\n"

typedef struct {
    const char *scene;
    int bin; /* that has all the light */
} Arrival;

static void expect_arrival(size_t frame, const Arrival *arrival)
{
    Picture plain = read_frame(frame);
    double total = picture_mean(&plain, RED);
    cr_expect_gt(total, 0, "frame %zu: %s", frame, arrival->scene);
    for (int bin = 0; bin < BINS; bin++) {
        Picture layer = read_bin(frame, bin);
        double share = picture_mean(&layer, RED) / total;
        cr_expect_float_eq(share, bin == arrival->bin, 1e-5, "frame %zu has %g in bin %d: %s",
                           frame, share, bin, arrival->scene);
    }
}

static void expect_arrivals(const char *shared, const Arrival *arrivals, size_t count)
{
    const char **scenes = allocate(count, sizeof *scenes);
    for (size_t i = 0; i < count; i++) {
        scenes[i] = arrivals[i].scene;
    }
    render_trials(shared, scenes, count, 2);
    release(scenes);
    for (size_t i = 0; i < 2 * count; i++) {
        expect_arrival(i + 1, &arrivals[i / 2]);
    }
}

Test(bins, light_arrives_after_its_optical_length)
{
    static const Arrival arrivals[] = {
        {"timed(); wall; lamp()", 7},
        {"timed(0.5); quad { emission = 1 }", 4},
        {"timed(7, 0.2); wall; lamp()", 2},
        {"timed(-3); wall; lamp()", 10},
        {"timed(); wall; sphere { center = [2, 0, 1.5]; radius = 0.01; emission = 1e4 }", 7},
        /* By a mirror to a wall at x = 3, whose lamp is 1.5 from it. */
        {"timed(); mirror; side; point_light { position = [3 - 0.9, 1.2, 0] }", 9},
        {"timed(unwarp = true); mirror; side; point_light { position = [3 - 0.9, 1.2, 0] }", 4},
        {"timed(0.5); quad { emission = 1; material = black }; slab(glass { ior = 2.5 })", 7},
        {"timed(); wall; lamp(); slab(invisible { })", 7},
        {"timed(unwarp = true); wall; lamp()", 2},
        {"timed(unwarp = true); wall; lamp(); slab(invisible { })", 2},
        {"timed(unwarp = true); quad { emission = 1 }", 0},
        /* The camera, the wall and the lamp are all in one glass, whose reflection is hidden. */
        {"timed(); wall; lamp(); sphere { radius = 50; material = glass { } }\n"
         "sphere { radius = 40; material = black }",
         11},
    };
    expect_arrivals(STAGE
                    "at(0, 0)\n"
                    "let mirror = quad { rotate = [0, 45, 0]; material = metal { } }\n"
                    "let side = quad { rotate = [0, 90, 0]; translate = [3, 0, 0]; scale = 0.01 }\n"
                    "fn slab(material) = box { min = [-1, -1, 0.2]; max = [1, 1, 2.2]\n"
                    "    material = material; medium = medium { absorption = 0.1 } }",
                    arrivals, COUNT_OF(arrivals));
}

/* The second near plane lies in a slab, which adds 1.5 x 2 to the length. */
Test(bins, the_length_before_the_near_plane_counts)
{
    static const Arrival arrivals[] = {
        {"timed(); wall; lamp()", 7},
        {"timed(0.5); quad { emission = 1; material = black }\n"
         "box { min = [-1, -1, 0.2]; max = [1, 1, 2.2]; material = glass { ior = 2.5 } }",
         7},
    };
    expect_arrivals(STAGE "camera { fov = 0.01; near = 4 }", arrivals, COUNT_OF(arrivals));
}

Test(bins, overflow_is_dropped_or_clamped)
{
    static const Arrival arrivals[] = {
        {"timed(8); wall; lamp()", NO_BIN},
        {"timed(8, 1, \"clamp\"); wall; lamp()", 0},
        {"timed(-9); wall; lamp()", NO_BIN},
        {"timed(-9, 1, \"clamp\"); wall; lamp()", 15},
        {"timed(0, 1e20); wall; sun { direction = [0, 0, -1] }; sky", NO_BIN},
        {"timed(0, 1, \"clamp\"); wall; sun { direction = [0, 0, -1] }; sky", 15},
        {"timed(unwarp = true); sphere { center = 9 }; sky", NO_BIN},
        {"timed(0, 1, \"clamp\", true); sphere { center = 9 }; sky", 15},
    };
    expect_arrivals(STAGE "at(0, 0)", arrivals, COUNT_OF(arrivals));
}

/* Light goes 1.5 from a spot light to a small card, 2 from there to the wall, and 5 to the camera.
 */
Test(bins, diffuse_bounces_add_their_lengths)
{
    static const char *const scenes[] = {
        "timed(samples = 4096); at(0, 0); wall; disk { center = [1.2, 0, 1.6]; normal = [-3, 0, "
        "-4]\n"
        "    radius = 0.3 }; spot_light { position = [0.3, 0, 0.4]; direction = [3, 0, 4] }",
    };
    render_frames(STAGE, scenes);
    expect_arrival(1, &(Arrival){scenes[0], 8});
}

Test(bins, layers_sum_to_the_picture_at_any_brightness)
{
    static const char *const scenes[] = {"room(1e-8)", "room(1)", "room(1e8)"};
    render_trials(STAGE
                  "fn room(power) { timed(4, 0.5, \"clamp\", size = 5); lamp(power * [1, 2, 3])\n"
                  "    camera { }; box { scale = 6 }; sphere { material = glass { } } }",
                  scenes, COUNT_OF(scenes), 2);
    for (size_t frame = 1; frame <= 2 * COUNT_OF(scenes); frame++) {
        Picture plain = read_frame(frame);
        for (int channel = RED; channel <= BLUE; channel++) {
            double sum = 0;
            for (int bin = 0; bin < BINS; bin++) {
                Picture layer = read_bin(frame, bin);
                sum += picture_mean(&layer, channel);
            }
            cr_expect_float_eq(sum / picture_mean(&plain, channel), 1, 1e-5, "frame %zu", frame);
        }
    }
}

Test(bins, the_header_describes_them)
{
    render_picture(
        "film { size = 1; samples = 1; transient = bins { count = 3; start = 0.1\n"
        "    width = 0.7; overflow = \"clamp\"; unwarp = true } }; quad { emission = 1 }",
        "");
    exr_context_t context = NULL;
    int32_t count = 0;
    int32_t unwarp = 0;
    double start = 0;
    double width = 0;
    const char *overflow = "";
    cr_assert_eq(exr_start_read(&context, scratch_path("picture.exr"), NULL), EXR_ERR_SUCCESS);
    exr_attr_get_int(context, 0, "bins.count", &count);
    exr_attr_get_int(context, 0, "bins.unwarp", &unwarp);
    exr_attr_get_double(context, 0, "bins.start", &start);
    exr_attr_get_double(context, 0, "bins.width", &width);
    exr_attr_get_string(context, 0, "bins.overflow", NULL, &overflow);
    cr_expect(count == 3 && unwarp == 1 && start == 0.1 && width == 0.7);
    cr_expect_str_eq(overflow, "clamp");
    exr_finish(&context);
}

Test(bins, a_film_too_large_is_refused_with_its_size)
{
    scratch_write("large.scn",
                  "film { size = 10000; transient = bins { count = 999 } }; quad { emission = 1 }");
    expect_failure(run_render("large.scn -o large.exr"), STATUS_MACHINE, "needs 2402.4 GB");
    cr_expect_not(scratch_exists("large.exr"));
}

Test(bins, need_a_light_and_no_clamp)
{
    scratch_write("dark.scn", "film { transient = bins { } }; quad { }");
    expect_failure(run_render("dark.scn --check"), STATUS_BAD_SCENE, "light");
    scratch_write("clamp.scn",
                  "film { transient = bins { } }; path { clamp = 1 }; sun { }; box { }");
    expect_failure(run_render("clamp.scn --check"), STATUS_BAD_SCENE, "'clamp'");
}

/* The speck fills four pixels, and the thumbnail that scales the sums does not find it. */
Test(bins, a_speck_of_any_brightness_is_binned_whole)
{
    static const char *const scenes[] = {"speck(1e8)", "speck(1e-11)",
                                         "speck(1e10); environment { }"};
    render_trials(
        "film { size = 128; samples = 1; precision = \"float\"\n"
        "    transient = bins { count = 2; width = 10; overflow = \"clamp\" } }\n"
        "camera { projection = \"orthographic\"; height = 128 }; whitted { bounces = 0 }\n"
        "fn speck(power) = quad { scale = 0.6; emission = power }",
        scenes, COUNT_OF(scenes), 1);
    const double powers[] = {1e8, 1e-11, 1e10};
    for (size_t i = 0; i < COUNT_OF(scenes); i++) {
        Picture layer = read_bin(i + 1, 0);
        cr_expect_float_eq((double)picture_at(&layer, 64, 64, RED) / powers[i], 1, 1e-5, "%s",
                           scenes[i]);
    }
}

Test(bins, a_length_on_a_boundary_begins_the_next_bin)
{
    static const char *const scenes[] = {"points { positions = [[0, 0, 5 - 41]] }"};
    render_trials("film { size = 1; transient = bins { count = 2; width = 41 } }\n"
                  "camera { projection = \"orthographic\" }; splat { }",
                  scenes, 1, 1);
    Picture layer = read_bin(1, 1);
    cr_expect(picture_at(&layer, 0, 0, RED) == 1.0f);
}
