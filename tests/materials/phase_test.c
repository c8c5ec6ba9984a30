/* The phase function of media. */
#include <criterion/criterion.h>

#include "kernels/medium/phase.h"
#include "src/base/memory.h"
#include "tests/support/chi_square.h"

static const Vec3 WO = {0.48f, -0.6f, 0.64f};
static const float ANISOTROPIES[] = {-0.9f, -0.3f, 0.0f, 1e-6f, 0.5f, 0.95f};

static bool draw(const void *anisotropy, float u_choice, Vec2 u, Vec3 *wi)
{
    (void)u_choice;
    *wi = phase_sample(*(const float *)anisotropy, WO, u).wi;
    return true;
}

static float density(const void *anisotropy, Vec3 wi)
{
    return phase_eval(*(const float *)anisotropy, WO, wi).pdf;
}

Test(phase, samples_follow_the_pdf)
{
    for (uint32_t i = 0; i < COUNT_OF(ANISOTROPIES); i++) {
        ChiSquareTest test = {draw, density, &ANISOTROPIES[i], .seed = i};
        cr_expect_gt(chi_square_p_value(&test), CHI_SQUARE_SIGNIFICANCE, "anisotropy %g",
                     (double)ANISOTROPIES[i]);
    }
}

Test(phase, the_mean_cosine_is_the_anisotropy)
{
    enum { COUNT = 4096 };
    for (size_t i = 0; i < COUNT_OF(ANISOTROPIES); i++) {
        float sum = 0;
        for (int j = 0; j < COUNT; j++) {
            Vec2 u = {(j + 0.5f) / COUNT, seeded_uniform(1, j)};
            sum -= dot(WO, phase_sample(ANISOTROPIES[i], WO, u).wi);
        }
        cr_expect_float_eq(sum / COUNT, ANISOTROPIES[i], 1e-3f);
    }
}

Test(phase, a_weight_is_the_value_over_the_pdf_even_at_the_limits)
{
    const float anisotropies[] = {-1.0f, 0.0f, 0.7f, 1.0f};
    const float numbers[] = {0.0f, 0.3f, BELOW_ONE};
    for (size_t i = 0; i < COUNT_OF(anisotropies); i++) {
        for (size_t j = 0; j < COUNT_OF(numbers); j++) {
            BsdfSample sample = phase_sample(anisotropies[i], WO, vec2(numbers[j], 0.4f));
            BsdfEval value = phase_eval(anisotropies[i], WO, sample.wi);
            cr_expect_float_eq(length(sample.wi), 1.0f, 1e-5f);
            cr_expect_float_eq(value.value.x / sample.pdf, sample.weight.x, 1e-5f);
        }
    }
}
