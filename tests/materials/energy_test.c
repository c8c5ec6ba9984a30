/* Energy conservation and reciprocity. */
#include <criterion/criterion.h>

#include "tests/materials/specimens.h"

/* Rough solid glass has no table of what it loses under a thin film; see typical_film_gain. */
static float energy_tolerance(const Bsdf *bsdf)
{
    bool is_estimated =
        bsdf->iridescence > 0.0f && has_glass(bsdf) && !bsdf->thin && !glass_is_delta(bsdf);
    return is_estimated ? 0.025f : 0.01f;
}

static void expect_white(Bsdf bsdf, Vec3 wo)
{
    /* With no real part, a conductor absorbs nothing. */
    bsdf.conductor_eta = broadcast(0.0f);
    /* A thin film's strongest channel varies, so the other tints must not have one of their own. */
    if (bsdf.iridescence > 0.0f) {
        bsdf.sheen = broadcast(bsdf.sheen.x);
        bsdf.diffuse_transmission_color = broadcast(1.0f);
    }
    Vec3 albedos = measure_albedo(&bsdf, wo);
    float albedo = bsdf.iridescence > 0.0f ? max_component(albedos) : albedos.x;
    cr_expect(fabsf(albedo - 1.0f) < energy_tolerance(&bsdf), "albedo %g: %s", (double)albedo,
              describe(&bsdf, wo));
}

Test(bsdf_energy, white_loses_nothing)
{
    for (uint32_t trial = 0; trial < 50 * SPECIMEN_COUNT; trial++) {
        expect_white(random_specimen(trial, broadcast(1.0f), 0.0f), random_view(trial, 0.05f));
    }
}

Test(bsdf_energy, white_loses_nothing_at_the_ends_of_the_ranges)
{
    const float roughnesses[] = {0.0f, 0.001f, 0.011f, 1.0f};
    const float indices[] = {0.25f, 1.0f, 1.01f, 4.0f};
    for (size_t i = 0; i < SPECIMEN_COUNT; i++) {
        for (size_t j = 0; j < COUNT_OF(roughnesses); j++) {
            for (size_t k = 0; k < COUNT_OF(indices); k++) {
                Bsdf bsdf = complete(SPECIMENS[i], broadcast(1.0f), roughnesses[j], indices[k]);
                expect_white(bsdf, direction_at(0.1f, 0.0f));
                expect_white(bsdf, direction_at(1.0f, 0.0f));
            }
        }
    }
}

Test(bsdf_energy, white_glass_loses_nothing_around_the_critical_angle)
{
    float critical_cosine = sine_from_cosine(1.0f / 1.5f);
    for (uint32_t trial = 0; trial < 50; trial++) {
        float roughness = 0.3f * seeded_uniform(1, trial);
        float cosine = critical_cosine + square(roughness) * (seeded_uniform(2, trial) - 0.5f);
        Bsdf bsdf = complete((Bsdf){.kind = BSDF_GLASS}, broadcast(1.0f), roughness, 1.0f / 1.5f);
        expect_white(bsdf, direction_at(cosine, 0.0f));
    }
}

Test(bsdf_energy, no_colour_gains_energy)
{
    for (uint32_t trial = 0; trial < 20 * SPECIMEN_COUNT; trial++) {
        Bsdf bsdf = random_specimen(trial, vec3(1.0f, 0.9f, 0.0f), 0.0f);
        Vec3 wo = random_view(trial, 0.02f);
        cr_expect_lt(max_component(measure_albedo(&bsdf, wo)), 1.0f + energy_tolerance(&bsdf), "%s",
                     describe(&bsdf, wo));
    }
}

/* The BSDF itself, without the cosine. */
static Vec3 scattering(const Bsdf *bsdf, Vec3 wo, Vec3 wi)
{
    return scale(bsdf_eval(bsdf, wo, wi).value, 1.0f / fabsf(wi.z));
}

/* The same two directions, for a path that arrives along wi. */
static Vec3 reverse_scattering(Bsdf bsdf, Vec3 wo, Vec3 wi)
{
    if (wi.z > 0.0f) {
        return scattering(&bsdf, wi, wo);
    }
    bsdf.eta = 1.0f / bsdf.eta;
    bsdf.is_inside = true;
    return scattering(&bsdf, other_side(wi), other_side(wo));
}

/* Compares radiance from wi to wo with what goes the other way. */
static void expect_symmetry(uint32_t trial, bool reverse_is_importance)
{
    Bsdf bsdf = random_specimen(trial, ORANGE, 0.2f);
    Vec3 wo = random_view(trial, 0.01f);
    BsdfSample sample = random_sample(&bsdf, wo, trial);
    if (sample.pdf == 0.0f || fabsf(sample.wi.z) < 0.01f || fabsf(bsdf.eta - 1.0f) < 0.05f) {
        return;
    }
    Vec3 forward = scattering(&bsdf, wo, sample.wi);
    bsdf.importance = reverse_is_importance;
    if (!reverse_is_importance && refracts(&bsdf, sample.wi)) {
        forward = scale(forward, square(bsdf.eta));
    }
    if (!nearly_equal(forward, reverse_scattering(bsdf, wo, sample.wi), 2e-3f)) {
        cr_assert_fail("trial %u: %s", trial, describe(&bsdf, wo));
    }
}

/* See camera_side. */
static bool depends_on_the_camera_side(const Bsdf *bsdf)
{
    bool has_base = diffuse_share(bsdf) > 0.0f;
    return has_layers(bsdf) || (has_base && bsdf->anisotropy + bsdf->iridescence > 0.0f);
}

Test(bsdf_energy, all_but_layers_are_reciprocal)
{
    for (uint32_t trial = 0; trial < 2000 * SPECIMEN_COUNT; trial++) {
        if (!depends_on_the_camera_side(&SPECIMENS[trial % SPECIMEN_COUNT])) {
            expect_symmetry(trial, false);
        }
    }
}

Test(bsdf_energy, importance_is_the_adjoint_of_radiance)
{
    for (uint32_t trial = 0; trial < 2000 * SPECIMEN_COUNT; trial++) {
        expect_symmetry(trial, true);
    }
}
