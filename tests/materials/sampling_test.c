/* Sampling and evaluation must agree, and neither may leave the range of floats. */
#include <criterion/criterion.h>

#include "tests/materials/specimens.h"

typedef struct {
    Bsdf bsdf;
    Vec3 wo;
} Hit;

static bool draw(const void *context, float u_lobe, Vec2 u, Vec3 *wi)
{
    const Hit *hit = context;
    BsdfSample sample = prepare_and_sample(&hit->bsdf, hit->wo, u_lobe, u);
    *wi = sample.wi;
    return sample.pdf > 0.0f;
}

static float density(const void *context, Vec3 wi)
{
    const Hit *hit = context;
    return bsdf_eval(&hit->bsdf, hit->wo, wi).pdf;
}

static void expect_fit(Hit hit, uint32_t seed, Vec3 axis, float half_angle)
{
    ChiSquareTest test = {draw, density, &hit, seed, axis, half_angle, .sample_count = 50000};
    cr_expect_gt(chi_square_p_value(&test), CHI_SQUARE_SIGNIFICANCE, "%s",
                 describe(&hit.bsdf, hit.wo));
}

Test(bsdf_sampling, samples_follow_the_pdf)
{
    for (uint32_t trial = 0; trial < 6 * SPECIMEN_COUNT; trial++) {
        Hit hit = {random_specimen(trial, ORANGE, 0.25f), random_view(trial, 0.05f)};
        expect_fit(hit, trial, broadcast(0.0f), 0.0f);
    }
}

Test(bsdf_sampling, the_narrowest_lobes_follow_the_pdf)
{
    Vec3 wo = direction_at(0.6f, 1.0f);
    Vec3 normal = {0, 0, 1};
    for (uint32_t i = 1; i < SPECIMEN_COUNT; i++) {
        Hit hit = {complete(SPECIMENS[i], ORANGE, 0.011f, 1.5f), wo};
        hit.bsdf.anisotropy *= 0.02f;
        if (!hit.bsdf.has_specular_tint || hit.bsdf.specular > 0.0f) {
            expect_fit(hit, i, reflect(wo, normal), 2e-3f);
        }
        if (has_glass(&hit.bsdf)) {
            expect_fit(hit, i, hit.bsdf.thin ? negate(wo) : refract(wo, normal, 1.5f), 1e-3f);
        }
    }
}

static bool agrees_with_eval(const Bsdf *bsdf, Vec3 wo, BsdfSample sample)
{
    if (sample.event == SCATTER_TRANSMISSION && max_component(sample.weight) > 0.0f &&
        !bsdf_transmits(bsdf)) {
        return false;
    }
    if (sample.pdf == 0.0f) {
        return true;
    }
    BsdfEval value = bsdf_eval(bsdf, wo, sample.wi);
    return !bsdf_is_delta(bsdf) &&
           nearly_equal(broadcast(sample.pdf), broadcast(value.pdf), 1e-5f) &&
           nearly_equal(scale(sample.weight, sample.pdf), value.value, 1e-5f);
}

Test(bsdf_sampling, a_weight_is_the_value_over_the_pdf)
{
    for (uint32_t trial = 0; trial < 10000 * SPECIMEN_COUNT; trial++) {
        Bsdf bsdf = random_specimen(trial, ORANGE, 0.0f);
        bsdf.importance = trial / SPECIMEN_COUNT % 2;
        Vec3 wo = random_view(trial, 1e-4f);
        if (!agrees_with_eval(&bsdf, wo, random_sample(&bsdf, wo, trial))) {
            cr_assert_fail("%s", describe(&bsdf, wo));
        }
    }
}

/* The limit is far above what ordinary samples weigh, and far below a firefly. */
Test(bsdf_sampling, polished_metal_has_no_fireflies)
{
    for (uint32_t trial = 0; trial < 200000; trial++) {
        float roughness = 0.2f * seeded_uniform(1, trial);
        Bsdf bsdf = complete((Bsdf){.kind = BSDF_METAL}, broadcast(1.0f), roughness, 1.0f);
        Vec3 wo = direction_at(1e-4f + 0.05f * seeded_uniform(2, trial), 0.0f);
        if (random_sample(&bsdf, wo, trial).weight.x > 20.0f) {
            cr_assert_fail("%s", describe(&bsdf, wo));
        }
    }
}

static bool is_valid(Vec3 value, float pdf)
{
    return isfinite(value.x + value.y + value.z + pdf) && min_component(value) >= 0.0f &&
           pdf >= 0.0f;
}

static float pick(const float *values, size_t count, uint32_t *state)
{
    *state = hash_with(*state, 0);
    return values[*state % count];
}

#define PICK(state, ...) pick((float[]){__VA_ARGS__}, COUNT_OF(((float[]){__VA_ARGS__})), state)

static Bsdf extreme_bsdf(uint32_t trial, uint32_t *state)
{
    float color = PICK(state, 0, 0.5f, 1);
    float roughness = PICK(state, 0, 1e-20f, 0.001f, 0.01f, 0.3f, 1);
    float index = PICK(state, 0.01f, 0.25f, BELOW_ONE, 1, 1 + ULP, 1.00001f, 1.01f, 1.5f, 100);
    Bsdf bsdf = complete(SPECIMENS[trial % SPECIMEN_COUNT], broadcast(color), roughness, index);
    bsdf.metallic = PICK(state, 0, 0.5f, 1);
    bsdf.transmission = PICK(state, 0, 0.5f, 1);
    bsdf.clearcoat = PICK(state, 0, 1e-30f, 1);
    bsdf.clearcoat_roughness = PICK(state, 0, 0.01f, 1);
    bsdf.conductor_eta = vec3(0, 1, 100);
    bsdf.conductor_k = broadcast(PICK(state, 0, 1, 100));
    bsdf.specular = PICK(state, 0, 1e-30f, 0.5f, 1);
    bsdf.specular_color = scale(ORANGE, PICK(state, 0, 1e-30f, 1, 1e30f));
    bsdf.sheen = scale(bsdf.sheen, PICK(state, 1e-30f, 1));
    bsdf.sheen_roughness = PICK(state, 0, 0.07f, 1);
    bsdf.anisotropy *= PICK(state, 0.01f, 1);
    bsdf.iridescence_ior = PICK(state, 0.0625f, 1, 1.3f, 16);
    bsdf.iridescence_thickness = PICK(state, 1e-30f, 300, FLT_MAX);
    bsdf.diffuse_transmission *= PICK(state, 1e-30f, 1);
    bsdf.subsurface *= PICK(state, 1e-30f, 1);
    bsdf.is_inside = PICK(state, 0, 1) > 0;
    bsdf.importance = trial / SPECIMEN_COUNT % 2;
    return bsdf;
}

Test(bsdf_sampling, extreme_inputs_give_finite_answers)
{
    for (uint32_t trial = 0; trial < 30000 * SPECIMEN_COUNT; trial++) {
        uint32_t state = trial;
        Bsdf bsdf = extreme_bsdf(trial, &state);
        Vec3 wo = direction_at(PICK(&state, 1e-6f, 1e-4f, 0.5f, BELOW_ONE, 1), 0.0f);
        float height = PICK(&state, -1, -wo.z, -1e-30f, 0, 1e-30f, wo.z, 1);
        Vec3 wi = direction_at(height, PICK(&state, 0, 1, PI));
        float u[3];
        for (int i = 0; i < 3; i++) {
            u[i] = PICK(&state, 0, 1e-7f, 0.25f, 0.5f, BELOW_ONE);
        }
        BsdfEval value = bsdf_eval(&bsdf, wo, wi);
        BsdfSample sample = prepare_and_sample(&bsdf, wo, u[0], vec2(u[1], u[2]));
        bool is_unit = fabsf(length(sample.wi) - 1.0f) < 1e-2f;
        if (!is_valid(value.value, value.pdf) || !is_valid(sample.weight, sample.pdf) || !is_unit) {
            cr_assert_fail("trial %u: %s", trial, describe(&bsdf, wo));
        }
    }
}
