#include "src/film/denoise.h"

#include <criterion/criterion.h>
#include <dirent.h>
#include <math.h>
#include <omp.h>
#include <stdlib.h>
#include <string.h>

#include "src/base/memory.h"
#include "tests/support/chi_square.h"
#include "tests/support/command.h"
#include "tests/support/denoiser.h"

enum { WIDTH = 70, HEIGHT = 45, VALUES = 3 * WIDTH * HEIGHT };

/* Far above 1, which a filter for low dynamic range would clamp. */
static const float LIGHT = 40;

static float albedo[VALUES], normal[VALUES], truth[VALUES], noisy[VALUES], denoised[VALUES];
static const NoisyImage IMAGE = {WIDTH, HEIGHT, noisy, albedo, normal};

/* A wall with stripes two pixels wide, under noise that is stronger than they are. */
static void paint_wall(void)
{
    static const float STRIPES[2][3] = {{0.8f, 0.5f, 0.2f}, {0.5f, 0.3f, 0.3f}};
    for (int i = 0; i < VALUES; i++) {
        int pixel = i / 3;
        albedo[i] = STRIPES[pixel % WIDTH / 2 % 2][i % 3];
        normal[i] = i % 3 == 2 ? 1 : 0;
        truth[i] = LIGHT * albedo[i];
        noisy[i] = truth[i] * 2 * seeded_uniform(1, pixel);
    }
}

static double rms_error(const float *values)
{
    double sum = 0;
    for (int i = 0; i < VALUES; i++) {
        sum += pow((double)(values[i] - truth[i]), 2);
    }
    return sqrt(sum / VALUES);
}

static int test_card(void)
{
    return contains(test_device(), "cuda") ? 0 : DENOISE_ON_CPU;
}

static void denoise(const NoisyImage *image, float *result, int threads)
{
    omp_set_num_threads(threads);
    Error error = {0};
    Denoiser *denoiser = denoiser_open(test_card(), &error);
    cr_assert(denoiser && denoiser_run_from_host(denoiser, image, result, &error), "%s",
              error.message);
    denoiser_close(denoiser);
}

static int count_threads(void)
{
    struct dirent **names = NULL;
    int count = scandir("/proc/self/task", &names, NULL, NULL);
    for (int i = 0; i < count; i++) {
        free(names[i]);
    }
    free(names);
    return count - 2; /* "." and ".." */
}

TestSuite(denoise, .init = paint_wall);

Test(denoise, removes_noise_and_keeps_the_texture)
{
    require_denoiser();
    denoise(&IMAGE, denoised, 2);
    /* Blurring the stripes away would leave an error of 0.108 LIGHT. */
    cr_assert_gt(rms_error(noisy), 0.25 * (double)LIGHT);
    cr_assert_lt(rms_error(denoised), 0.04 * (double)LIGHT, "%g", rms_error(denoised));
}

Test(denoise, leaves_no_strip_along_the_edges)
{
    require_denoiser();
    for (int i = 0; i < VALUES; i++) {
        albedo[i] = truth[i] = 0.5f;
        noisy[i] = 0.45f + 0.1f * seeded_uniform(1, i / 3);
    }
    denoise(&IMAGE, denoised, 2);
    double worst = 0;
    for (int i = 0; i < VALUES; i++) {
        worst = fmax(worst, fabs((double)(denoised[i] / truth[i]) - 1));
    }
    cr_assert_lt(worst, 0.03, "%g", worst);
}

Test(denoise, gives_the_same_bits_in_place_and_on_any_threads)
{
    require_denoiser();
    denoise(&IMAGE, denoised, 4);
    denoise(&IMAGE, noisy, 1);
    cr_assert_arr_eq(noisy, denoised, sizeof denoised);
}

Test(denoise, starts_no_workers_if_given_one_thread)
{
    require_denoiser();
    omp_set_num_threads(1);
    int before = count_threads();
    Error error = {0};
    Denoiser *denoiser = denoiser_open(DENOISE_ON_CPU, &error);
    cr_assert(denoiser_run_from_host(denoiser, &IMAGE, denoised, &error), "%s", error.message);
    denoiser_close(denoiser);
    cr_assert_leq(count_threads(), before);
}

Test(denoise, does_not_darken_a_single_row_or_column)
{
    require_denoiser();
    denoise(&(NoisyImage){WIDTH * HEIGHT, 1, truth, albedo, normal}, denoised, 1);
    cr_assert_eq(rms_error(denoised), 0);
    denoise(&(NoisyImage){1, WIDTH * HEIGHT, truth, albedo, normal}, noisy, 1);
    cr_assert_eq(rms_error(noisy), 0);
}

Test(denoise, reports_the_librarys_errors)
{
    require_denoiser();
    Error error = {0};
    Denoiser *denoiser = denoiser_open(test_card(), &error);
    float *black = allocate((size_t)65537 * 8, sizeof(float[3]));
    NoisyImage too_wide = {65537, 8, black, black, black};
    cr_assert_not(denoiser_run_from_host(denoiser, &too_wide, black, &error));
    release(black);
    cr_assert_eq(error.status, STATUS_MACHINE);
    cr_assert(contains(error.message, "cannot denoise: "), "%s", error.message);
    cr_assert(denoiser_run_from_host(denoiser, &IMAGE, denoised, &error), "%s", error.message);
    denoiser_close(denoiser);
}

Test(denoise, an_image_does_not_depend_on_those_before_it)
{
    require_denoiser();
    static float again[VALUES];
    denoise(&IMAGE, denoised, 2);
    const NoisyImage earlier[] = {{WIDTH, HEIGHT, normal, truth, albedo},
                                  {HEIGHT, WIDTH, noisy, albedo, normal}};
    Error error = {0};
    Denoiser *denoiser = denoiser_open(test_card(), &error);
    for (size_t i = 0; i < COUNT_OF(earlier); i++) {
        cr_assert(denoiser_run_from_host(denoiser, &earlier[i], again, &error));
        cr_assert(denoiser_run_from_host(denoiser, &IMAGE, again, &error));
        cr_assert_arr_eq(again, denoised, sizeof denoised);
    }
    denoiser_close(denoiser);
}

Test(denoise, threads_that_share_a_denoiser_each_get_their_own_image)
{
    require_denoiser();
    enum { IMAGES = 4 };
    static float results[IMAGES][VALUES];
    const NoisyImage images[] = {IMAGE, {HEIGHT, WIDTH, truth, albedo, normal}};
    Error errors[IMAGES] = {0};
    Denoiser *denoiser = denoiser_open(test_card(), errors);
#pragma omp parallel for num_threads(IMAGES)
    for (int i = 0; i < IMAGES; i++) {
        denoiser_run_from_host(denoiser, &images[i % 2], results[i], &errors[i]);
    }
    denoiser_close(denoiser);
    for (int i = 0; i < IMAGES; i++) {
        denoise(&images[i % 2], denoised, 1);
        cr_assert_arr_eq(results[i], denoised, sizeof denoised, "%s", errors[i].message);
    }
}

Test(denoise, takes_the_cpu_in_place_of_a_card_that_it_cannot_use)
{
    require_denoiser();
    Error error = {0};
    Denoiser *denoiser = denoiser_open(999, &error);
    cr_assert(denoiser && !denoiser_is_on_card(denoiser), "%s", error.message);
    cr_assert(denoiser_run_from_host(denoiser, &IMAGE, denoised, &error), "%s", error.message);
    cr_assert_lt(rms_error(denoised), 0.04 * (double)LIGHT);
    denoiser_close(denoiser);
}

Test(denoise, takes_an_image_that_its_caller_has_padded)
{
    require_denoiser();
    enum { ROW = WIDTH + 2 * DENOISER_MARGIN, ROWS = HEIGHT + 2 * DENOISER_MARGIN };
    static float padded[4][ROWS][ROW][3];
    const float *planes[] = {noisy, albedo, normal};
    for (uint32_t i = 0; i < 3 * ROWS * ROW; i++) {
        uint32_t x = i % ROW;
        uint32_t y = i / ROW % ROWS;
        size_t pixel = mirrored_coordinate(y, HEIGHT) * WIDTH + mirrored_coordinate(x, WIDTH);
        memcpy(padded[i / (ROW * ROWS)][y][x], planes[i / (ROW * ROWS)] + 3 * pixel,
               sizeof(float[3]));
    }
    Error error = {0};
    Denoiser *denoiser = denoiser_open(DENOISE_ON_CPU, &error);
    NoisyImage image = {WIDTH, HEIGHT, **padded[0], **padded[1], **padded[2]};
    cr_assert(denoiser_run(denoiser, &image, **padded[3], &error), "%s", error.message);
    cr_assert(denoiser_run_from_host(denoiser, &IMAGE, denoised, &error), "%s", error.message);
    denoiser_close(denoiser);
    for (size_t y = 0; y < HEIGHT; y++) {
        cr_assert_arr_eq(padded[3][y + DENOISER_MARGIN][DENOISER_MARGIN], denoised + 3 * y * WIDTH,
                         sizeof(float[3]) * WIDTH);
    }
}
