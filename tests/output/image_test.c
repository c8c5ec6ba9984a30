/* Films made by hand, written as EXR, PNG and JPEG and read back. */
#include <criterion/criterion.h>
#include <float.h>
#include <math.h>
#include <omp.h>
#include <openexr.h>
#include <stb_image.h>
#include <stdio.h>
#include <sys/resource.h>

#include "src/base/memory.h"
#include "src/base/runtime.h"
#include "src/base/version.h"
#include "src/output/image.h"
#include "tests/support/picture.h"
#include "tests/support/scratch.h"

static void write_image(const char *name, const Image *image)
{
    Error error;
    cr_assert(image_write(scratch_path(name), image, &error), "%s", error.message);
}

static void write_film(const char *name, const Film *film)
{
    write_image(name, &(Image){.film = film, .device_kind = "cpu"});
}

/* Each value is exact as a half. Few `levels` make a film that compresses well. */
static Film noisy_film(uint32_t width, uint32_t height, bool full_float, uint32_t levels)
{
    Film film = film_create(&(FilmSettings){width, height, .full_float = full_float});
    film.samples = 4;
    uint32_t state = width;
    for (size_t i = 0; i < 3 * (size_t)width * height; i++) {
        state = state * 1664525 + 1013904223;
        film.sums[i] = (state >> 16) % levels;
    }
    return film;
}

static void expect_round_trip(Film film)
{
    write_film("film.exr", &film);
    Picture picture = read_picture("film.exr");
    cr_assert_eq(picture.width, (int)film.settings.width);
    cr_assert_eq(picture.height, (int)film.settings.height);
    cr_assert_eq(picture.is_half, !film.settings.full_float);
    int wrong = 0;
    for (int i = 0; i < picture.width * picture.height; i++) {
        for (int channel = RED; channel <= BLUE; channel++) {
            wrong += picture.planes[channel][i] != (float)film.sums[3 * i + channel] / 4;
        }
        wrong += picture.planes[ALPHA][i] != 1;
    }
    cr_assert_eq(wrong, 0, "at %dx%d", picture.width, picture.height);
    film_free(&film);
}

Test(exr, holds_the_mean_of_the_samples)
{
    expect_round_trip(noisy_film(67, 101, false, 2048));
    expect_round_trip(noisy_film(67, 101, true, 2048));
}

/* A reader takes a chunk of exactly its raw size for raw. These sizes cross that line. */
Test(exr, is_lossless_where_compression_barely_pays)
{
    for (uint32_t width = 1; width <= 40; width++) {
        for (uint32_t levels = 1; levels <= 3; levels++) {
            expect_round_trip(noisy_film(width, 1, false, levels));
        }
    }
}

static exr_compression_t compression_with_bins(uint32_t count)
{
    Film film = film_create(&(FilmSettings){1024, 2, .bins = {.count = count, .width = 1}});
    film.samples = 1;
    film.bin_unit = 0.5;
    film.bins[3 * (count + 1) * 2047 + 3 * 5] = 7;
    write_film("bins.exr", &film);
    film_free(&film);
    Picture bin = read_layer("bins.exr", "t0005");
    cr_assert_eq(picture_at(&bin, 1023, 1, RED), 3.5f);

    exr_context_t file = NULL;
    exr_compression_t compression = EXR_COMPRESSION_NONE;
    cr_assert_eq(exr_start_read(&file, scratch_path("bins.exr"), NULL), EXR_ERR_SUCCESS);
    exr_get_compression(file, 0, &compression);
    exr_finish(&file);
    return compression;
}

Test(exr, is_not_piz_where_a_chunk_could_have_more_bits_than_an_int_counts)
{
    cr_assert_eq(compression_with_bins(681), EXR_COMPRESSION_PIZ);
    cr_assert_eq(compression_with_bins(682), EXR_COMPRESSION_ZIPS);
}

Test(exr, is_the_same_file_on_any_number_of_threads)
{
    Film film = noisy_film(50, 300, false, 2048);
    omp_set_num_threads(1);
    write_film("one.exr", &film);
    omp_set_num_threads(5);
    write_film("five.exr", &film);
    cr_assert(scratch_files_equal("one.exr", "five.exr"));
    film_free(&film);
}

Test(exr, never_holds_nan_or_infinity)
{
    double sums[] = {(double)NAN, HUGE_VAL, -HUGE_VAL, 65520, 1e300, -2};
    Film film = {.settings = {2, 1}, .samples = 1, .sums = sums};
    write_film("half.exr", &film);
    film.settings.full_float = true;
    write_film("float.exr", &film);

    const float halves[] = {0, 65504, -65504, 65504, 65504, -2};
    const float floats[] = {0, FLT_MAX, -FLT_MAX, 65520, FLT_MAX, -2};
    Picture half = read_picture("half.exr");
    Picture full = read_picture("float.exr");
    for (int i = 0; i < 6; i++) {
        cr_assert_eq(picture_at(&half, i / 3, 0, i % 3), halves[i]);
        cr_assert_eq(picture_at(&full, i / 3, 0, i % 3), floats[i]);
    }
}

static const exr_attribute_t *attribute(exr_context_t file, const char *name)
{
    const exr_attribute_t *found = NULL;
    cr_assert_eq(exr_get_attribute_by_name(file, 0, name, &found), EXR_ERR_SUCCESS, "no %s", name);
    return found;
}

Test(exr, says_how_it_was_made)
{
    Film film = noisy_film(2, 2, false, 2);
    film.settings.seed = UINT32_MAX;
    ImageParam params[] = {{"a_name_that_is_longer_than_31_bytes", "100%s \"x\""}, {"empty", ""}};
    write_image("a.exr", &(Image){&film, 7, "cuda", params, 2, .world_to_camera = {[12] = 5},
                                  .world_to_ndc = {[1] = 3}, .has_world_to_ndc = true});
    film_free(&film);

    exr_context_t file = NULL;
    cr_assert_eq(exr_start_read(&file, scratch_path("a.exr"), NULL), EXR_ERR_SUCCESS);
    cr_assert_str_eq(attribute(file, "software")->string->str, RENDER_VERSION);
    cr_assert_str_eq(attribute(file, "device")->string->str, "cuda");
    cr_assert_eq(attribute(file, "frame")->i, 7);
    cr_assert_eq(attribute(file, "samples")->i, 4);
    cr_assert_eq(attribute(file, "seed")->d, UINT32_MAX);
    cr_assert_eq(attribute(file, "worldToCamera")->m44f->m[12], 5);
    cr_assert_eq(attribute(file, "worldToNDC")->m44f->m[1], 3);
    cr_assert_eq(attribute(file, "chromaticities")->chromaticities->green_y, 0.6f);
    cr_assert_eq(attribute(file, "param.empty")->string->length, 0);
    cr_assert_str_eq(attribute(file, "param.a_name_that_is_longer_than_31_bytes")->string->str,
                     "100%s \"x\"");
    exr_finish(&file);
}

/* The one pixel of a PNG, as 0xRRGGBB. */
static int png_pixel(double red, double green, double blue, float exposure, Tonemap tonemap)
{
    double sums[] = {red, green, blue};
    Film film = {.settings = {1, 1, .exposure = exposure, .tonemap = tonemap}, 1, sums};
    write_film("pixel.PNG", &film);
    int width = 0;
    int height = 0;
    uint8_t *bytes = stbi_load(scratch_path("pixel.PNG"), &width, &height, NULL, 3);
    cr_assert(bytes && width == 1 && height == 1);
    int pixel = bytes[0] << 16 | bytes[1] << 8 | bytes[2];
    stbi_image_free(bytes);
    return pixel;
}

Test(png, is_srgb_after_the_exposure)
{
    cr_assert_eq(png_pixel(0.5, 0.18, 0.002, 0, TONEMAP_NONE), 0xBC7607);
    cr_assert_eq(png_pixel(7, -1, (double)NAN, 0, TONEMAP_NONE), 0xFF0000);
    cr_assert_eq(png_pixel(0.125, 0, 0, 2, TONEMAP_NONE), 0xBC0000);
    cr_assert_eq(png_pixel(0x1p19, 0, 0, -20, TONEMAP_NONE), 0xBC0000);
}

/* Each chunk is shown with its length before it. 45455 is 100000 / 2.2. */
Test(png, says_that_it_is_srgb_before_its_pixels)
{
    png_pixel(0.5, 0.5, 0.5, 0, TONEMAP_NONE);
    size_t size = 0;
    const char *bytes = scratch_read("pixel.PNG", &size);
    const char *pixels = memmem(bytes, size, "IDAT", 4);
    cr_assert_not_null(pixels);
    cr_expect_not_null(memmem(bytes, pixels - bytes, "\0\0\0\1sRGB\0", 9));
    cr_expect_not_null(memmem(bytes, pixels - bytes, "\0\0\0\4gAMA\0\0\xB1\x8F", 12));
}

Test(png, neutral_keeps_middle_tones_and_whitens_highlights)
{
    cr_assert_eq(png_pixel(0.54, 0.22, 0.54, 0, TONEMAP_NEUTRAL), 0xBC76BC);
    /* The toe leaves 0.04^2 / 0.16 = 0.01. */
    cr_assert_eq(png_pixel(0.04, 0.04, 0.04, 0, TONEMAP_NEUTRAL), 0x191919);
    /* The peak becomes 0.9834, and 31.2% of it goes to the other components. */
    cr_assert_eq(png_pixel(4, 0, 0, 0, TONEMAP_NEUTRAL), 0xFD9696);
}

typedef struct {
    double radiance[3];
    double shown[3]; /* in levels of 255 */
} ToneCase;

static void expect_tones(Tonemap tonemap, const ToneCase *cases, size_t count, double tolerance)
{
    for (const ToneCase *one = cases; one < cases + count; one++) {
        int pixel = png_pixel(one->radiance[0], one->radiance[1], one->radiance[2], 0, tonemap);
        for (int i = 0; i < 3; i++) {
            cr_expect_leq(fabs((pixel >> (16 - 8 * i) & 255) - one->shown[i]), tolerance,
                          "case %d is %06X", (int)(one - cases), pixel);
        }
    }
}

/* The values are from the OpenColorIO config of Blender 4.5. */
Test(png, agx_is_blenders)
{
    const ToneCase cases[] = {
        {{0, 0, 0}, {0, 0, 0}},
        {{0.01, 0.01, 0.01}, {18.5, 18.5, 18.5}},
        {{0.18, 0.18, 0.18}, {117.6, 117.6, 117.6}},
        {{1, 1, 1}, {196.6, 196.6, 196.6}},
        {{1e30, 1e30, 1e30}, {255, 255, 255}},
        {{0.5, 0.3, 0.2}, {171.4, 144, 126.2}},
        {{0.1, 0.2, 0.6}, {96.7, 130.8, 182.2}},
        {{1, 0, 0}, {218.8, 57.2, 33}},
        {{0, 1, 0}, {110.3, 197, 81.2}},
        {{8, 4, 0.5}, {249.7, 229.4, 205.1}},
        {{0.05, 0.01, 0.01}, {55.1, 19.2, 17.9}},
    };
    expect_tones(TONEMAP_AGX, cases, COUNT_OF(cases), 1.1);
}

/* The values are from OpenColorIO's ACES 1.3 config, with the view "ACES 1.0 - SDR Video". */
Test(png, aces_is_the_academys)
{
    const ToneCase cases[] = {
        {{0, 0, 0}, {0, 0, 0}},
        {{0.01, 0.01, 0.01}, {3.3, 3.3, 3.3}},
        {{0.18, 0.18, 0.18}, {90.8, 90.8, 90.8}},
        {{1, 1, 1}, {207.1, 207.1, 207.1}},
        {{1e30, 1e30, 1e30}, {255, 255, 255}},
        {{0.5, 0.3, 0.2}, {161.8, 127.9, 102.2}},
        {{0.1, 0.2, 0.6}, {59, 98.1, 175.5}},
        {{1, 0, 0}, {205, 0, 6.2}},
        {{0, 1, 0}, {84.1, 208.6, 43.1}},
        {{0, 0, 1}, {0, 0, 210}},
        {{8, 4, 0.5}, {253.4, 244.2, 210.9}},
        {{0.05, 0.01, 0.01}, {29.1, 3.2, 4}},
    };
    expect_tones(TONEMAP_ACES, cases, COUNT_OF(cases), 0.6);
}

Test(png, has_straight_alpha_if_the_film_is_transparent)
{
    Film film = film_create(&(FilmSettings){2, 1, .transparent = true});
    film.samples = 4;
    film.sums[0] = 0.5;
    film.escapes[0] = 3;
    film.escapes[1] = 4;
    write_film("a.png", &film);
    film_free(&film);
    int width = 0;
    int height = 0;
    int components = 0;
    uint8_t *bytes = stbi_load(scratch_path("a.png"), &width, &height, &components, 0);
    const uint8_t expected[] = {0xBC, 0, 0, 64, 0, 0, 0, 0};
    cr_assert(bytes && width == 2 && components == 4);
    cr_assert_arr_eq(bytes, expected, sizeof expected);
    stbi_image_free(bytes);
}

static uint8_t *load_pixels(const char *name, const Film *film, int components)
{
    int width = 0;
    int height = 0;
    int found = 0;
    uint8_t *bytes = stbi_load(scratch_path(name), &width, &height, &found, 0);
    cr_assert_not_null(bytes, "%s", stbi_failure_reason());
    cr_assert(width == (int)film->settings.width && height == (int)film->settings.height);
    cr_assert_eq(found, components);
    return bytes;
}

/* It is large enough for several bands of rows, and for several pieces of deflate. */
Test(png, rounds_every_value_as_the_srgb_formula_does)
{
    enum { WIDTH = 801, HEIGHT = 701, LEVELS = 60000 };
    Film film = noisy_film(WIDTH, HEIGHT, false, LEVELS + 100);
    film.samples = LEVELS;
    memset(film.sums + 30, 0, 30 * sizeof *film.sums);
    write_film("a.png", &film);
    uint8_t *bytes = load_pixels("a.png", &film, 3);
    int wrong = 0;
    for (size_t i = 0; i < 3 * (size_t)WIDTH * HEIGHT; i++) {
        double linear = fmin((double)(float)(film.sums[i] / LEVELS), 1);
        double encoded =
            linear <= 0.0031308 ? 12.92 * linear : 1.055 * pow(linear, 1 / 2.4) - 0.055;
        wrong += bytes[i] != lround(255 * encoded);
    }
    cr_assert_eq(wrong, 0);
    stbi_image_free(bytes);
    film_free(&film);
}

/* Three blocks of 8 by 8: opaque red, half-covered black, and empty. */
Test(jpeg, lays_transparency_over_white)
{
    Film film = film_create(&(FilmSettings){24, 8, .exposure = 1, .transparent = true});
    film.samples = 4;
    for (size_t i = 0; i < 192; i++) {
        size_t block = i % 24 / 8;
        film.escapes[i] = 2 * block;
        film.sums[3 * i] = block == 0;
    }
    write_film("a.JPEG", &film);
    uint8_t *bytes = load_pixels("a.JPEG", &film, 3);
    const int expected[3][3] = {{0xBC, 0, 0}, {127, 127, 127}, {255, 255, 255}};
    for (int i = 0; i < 3 * 192; i++) {
        cr_assert_leq(abs(bytes[i] - expected[i / 3 % 24 / 8][i % 3]), 1, "%d at %d", bytes[i], i);
    }
    stbi_image_free(bytes);
    film_free(&film);
}

/* At a quality of 92, the standard's first steps of 16, 11, 12 and 14 are scaled by 0.16. */
Test(jpeg, is_the_pngs_picture_at_a_quality_of_92)
{
    Film film = noisy_film(201, 150, false, 5);
    write_film("a.png", &film);
    write_film("a.jpg", &film);
    uint8_t *exact = load_pixels("a.png", &film, 3);
    uint8_t *lossy = load_pixels("a.jpg", &film, 3);
    double error = 0;
    for (int i = 0; i < 3 * 201 * 150; i++) {
        error += abs(exact[i] - lossy[i]) / (3.0 * 201 * 150);
    }
    cr_expect_lt(error, 6, "%g", error);
    size_t size = 0;
    const char *bytes = scratch_read("a.jpg", &size);
    cr_expect_not_null(memmem(bytes, size, "\xFF\xDB\0\x43\0\3\2\2\2", 9));
    stbi_image_free(exact);
    stbi_image_free(lossy);
    film_free(&film);
}

Test(stamp, is_read_from_a_whole_file_of_any_format)
{
    const char *names[] = {"a.exr", "a.png", "a.jpg", "a.npz"};
    Film film = noisy_film(3, 2, false, 5);
    Image image = {&film, 7, "cpu", .fingerprint = {7, 3, 2, {0, 0, 3, 2}, .inputs = {1, 2, 3}},
                   .has_converged = true};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        write_image(names[i], &image);
        ImageStamp stamp;
        FingerprintText difference;
        cr_assert(image_read_stamp(scratch_path(names[i]), &stamp), "%s", names[i]);
        cr_assert(stamp.samples == 4 && stamp.has_converged);
        cr_assert(fingerprint_matches(&stamp.fingerprint, &image.fingerprint, &difference));
        size_t size = 0;
        const char *bytes = scratch_read(names[i], &size);
        for (size_t kept = 0; kept < size; kept += 1 + (size - kept) / 8) {
            const char *path = scratch_write_bytes(names[i], bytes, kept);
            cr_assert_not(image_read_stamp(path, &stamp), "%zu bytes of %s", kept, names[i]);
        }
    }
    film_free(&film);
}

#ifndef __SANITIZE_ADDRESS__
static void write_as_png(void *film)
{
    write_film("a.png", film);
}

/* There is room for the filtered rows, but not for their compressed copy. */
Test(png, running_out_of_memory_is_not_an_abort)
{
    omp_set_num_threads(1);
    Film film = noisy_film(1024, 1024, false, 5);
    FILE *sizes = fopen("/proc/self/statm", "r");
    size_t pages = 0;
    cr_assert(sizes && fscanf(sizes, "%zu", &pages) == 1);
    fclose(sizes);
    struct rlimit usual;
    cr_assert_eq(getrlimit(RLIMIT_AS, &usual), 0);
    rlim_t most = pages * 4096 + (5 << 20);
    cr_assert_eq(setrlimit(RLIMIT_AS, &(struct rlimit){most, usual.rlim_max}), 0);
    Heap heap = {0};
    bool had_memory = attempt((Runtime){.heap = &heap}, write_as_png, &film);
    cr_assert_eq(setrlimit(RLIMIT_AS, &usual), 0);
    cr_assert_not(had_memory);
    cr_assert_str_empty(scratch_list("."));
    heap_clear(&heap);
    film_free(&film);
}
#endif

Test(png, too_large_is_refused_before_rendering)
{
    FilmSettings huge = {.width = 32768, .height = 32768};
    Error error;
    cr_assert(image_check_writable(scratch_path("a.exr"), &huge, &error));
    cr_assert_not(image_check_writable(scratch_path("a.png"), &huge, &error));
    cr_assert_eq(error.status, STATUS_BAD_SCENE);
}

Test(exr, too_large_to_denoise_is_refused_before_rendering)
{
    FilmSettings huge = {.width = 26000, .height = 26000, .denoise = true};
    Error error;
    cr_assert(image_check_writable(scratch_path("a.exr"), &huge, &error));
    huge.width++;
    cr_assert_not(image_check_writable(scratch_path("a.exr"), &huge, &error));
    cr_assert_eq(error.status, STATUS_BAD_SCENE);
}
