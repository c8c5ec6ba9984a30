#include "src/film/denoise.h"

#include <criterion/criterion.h>
#include <dirent.h>
#include <math.h>
#include <omp.h>
#include <stdlib.h>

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

static void denoise(const NoisyImage *image, float *result, int threads)
{
    omp_set_num_threads(threads);
    Error error = {0};
    Denoiser *denoiser = denoiser_open(&error);
    cr_assert(denoiser && denoiser_run(denoiser, image, result, &error), "%s", error.message);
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
    int before = count_threads();
    denoise(&IMAGE, denoised, 1);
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
    Denoiser *denoiser = denoiser_open(&error);
    float *black = allocate((size_t)65537 * 8, sizeof(float[3]));
    NoisyImage too_wide = {65537, 8, black, black, black};
    cr_assert_not(denoiser_run(denoiser, &too_wide, black, &error));
    release(black);
    cr_assert_eq(error.status, STATUS_MACHINE);
    cr_assert(contains(error.message, "cannot denoise: "), "%s", error.message);
    cr_assert(denoiser_run(denoiser, &IMAGE, denoised, &error), "%s", error.message);
    denoiser_close(denoiser);
}
