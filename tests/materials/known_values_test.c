/* Values that can be worked out by hand, from the textbook forms of the models. */
#include <complex.h>
#include <criterion/criterion.h>

#include "tests/materials/specimens.h"

static const Vec3 UP = {0, 0, 1};

static Bsdf plain(BsdfKind kind, Vec3 color, float roughness, float index)
{
    return complete((Bsdf){.kind = kind}, color, roughness, index);
}

static float complex_fresnel(float cosine, float complex eta)
{
    float complex refracted = csqrtf(1 - (1 - square(cosine)) / (eta * eta));
    float perpendicular = cabsf((cosine - eta * refracted) / (cosine + eta * refracted));
    float parallel = cabsf((eta * cosine - refracted) / (eta * cosine + refracted));
    return (square(perpendicular) + square(parallel)) / 2;
}

Test(bsdf_values, fresnel_matches_complex_arithmetic)
{
    for (uint32_t trial = 0; trial < 200; trial++) {
        float cosine = random_view(trial, 0.01f).z;
        float eta = 0.1f + 3.0f * seeded_uniform(1, trial);
        float k = 5.0f * seeded_uniform(2, trial);
        cr_expect_float_eq(fresnel_dielectric(cosine, eta), complex_fresnel(cosine, eta), 1e-4f);
        cr_expect_float_eq(fresnel_conductor_channel(cosine, eta, k),
                           complex_fresnel(cosine, eta + k * I), 1e-4f);
        cr_expect_float_eq(fresnel_conductor_f0(broadcast(eta), broadcast(k)).x,
                           complex_fresnel(1.0f, eta + k * I), 1e-4f);
    }
}

Test(bsdf_values, delta_metal_is_a_mirror_with_schlicks_colour)
{
    Bsdf metal = plain(BSDF_METAL, ORANGE, 0.0f, 1.0f);
    Vec3 wo = direction_at(0.5f, 1.0f);
    BsdfSample sample = random_sample(&metal, wo, 0);
    cr_expect(bsdf_is_delta(&metal));
    cr_expect_eq(sample.pdf, 0.0f);
    cr_expect(nearly_equal(sample.wi, vec3(-wo.x, -wo.y, wo.z), 1e-6f));
    cr_expect_float_eq(sample.weight.y, 0.5f + 0.5f / 32, 1e-6f);
}

static float smith_lambda(float alpha, float cosine)
{
    return (sqrtf(1 + square(alpha) * (1 / square(cosine) - 1)) - 1) / 2;
}

Test(bsdf_values, the_highlight_of_polished_gold_is_single_scattering)
{
    Bsdf gold = plain(BSDF_METAL, ORANGE, 0.2f, 1.0f);
    gold.exact_fresnel = true;
    float alpha = 0.04f;
    Vec3 wo = direction_at(0.3f, 0.0f);
    Vec3 wi = direction_at(0.35f, PI);
    Vec3 h = normalize(add(wo, wi));
    float d = square(alpha) / (PI * square(1 + square(h.z) * (square(alpha) - 1)));
    float g = 1 / (1 + smith_lambda(alpha, wo.z) + smith_lambda(alpha, wi.z));
    float f = complex_fresnel(dot(wo, h), 0.37f + 2.39f * I);
    cr_expect_float_eq(bsdf_eval(&gold, wo, wi).value.y / (d * g * f / (4 * wo.z)), 1.0f, 1e-3f);
    cr_expect_float_eq(measure_albedo(&gold, UP).z, complex_fresnel(1, 1.44f + 1.6f * I), 2e-3f);
}

/* At alpha = 1, one bounce returns 1 - ln 2 of the light that arrives head on. */
Test(bsdf_values, the_roughest_mirror_loses_ln_2)
{
    Bsdf metal = plain(BSDF_METAL, broadcast(1.0f), 1.0f, 1.0f);
    cr_expect_float_eq(albedo_at(mirror_loss(&metal), 1.0f), logf(2.0f), 1e-3f);
}

Test(bsdf_values, delta_glass_obeys_fresnel_and_snell)
{
    Bsdf glass = plain(BSDF_GLASS, ORANGE, 0.0f, 1.5f);
    Vec2 u = {0.5f, 0.5f};
    cr_expect(nearly_equal(bsdf_sample(&glass, UP, 0.0399f, u).weight, broadcast(1.0f), 1e-6f));
    cr_expect_float_eq(bsdf_sample(&glass, UP, 0.0401f, u).weight.y, 0.5f / 2.25f, 1e-6f);
    cr_expect_float_eq(bsdf_sample(&glass, direction_at(0.8f, 0), 0.5f, u).wi.x, -0.4f, 1e-6f);
    glass.importance = true;
    cr_expect_float_eq(bsdf_sample(&glass, UP, 0.5f, u).weight.y, 0.5f, 1e-6f);
    glass.eta = 1.0f / 1.5f;
    cr_expect_gt(bsdf_sample(&glass, direction_at(0.74f, 0), BELOW_ONE, u).wi.z, 0.0f);
}

Test(bsdf_values, nearly_smooth_glass_is_like_delta_glass)
{
    const float roughnesses[] = {0.001f, 0.011f, 0.05f};
    for (size_t i = 0; i < COUNT_OF(roughnesses); i++) {
        Bsdf black = plain(BSDF_GLASS, broadcast(0.0f), roughnesses[i], 1.5f);
        cr_expect_float_eq(measure_albedo(&black, UP).x, 0.04f, 5e-4f);
    }
}

Test(bsdf_values, rough_glass_vanishes_as_the_indices_match)
{
    Vec3 wo = direction_at(0.5f, 2.0f);
    Bsdf glass = plain(BSDF_GLASS, broadcast(1.0f), 1.0f, 1.0f);
    cr_expect(bsdf_is_delta(&glass));
    cr_expect(nearly_equal(random_sample(&glass, wo, 0).wi, negate(wo), 1e-6f));
    glass.eta = 1.002f;
    int straight = 0;
    for (uint32_t i = 0; i < 1000; i++) {
        straight += dot(random_sample(&glass, wo, i).wi, wo) < -0.99f;
    }
    cr_expect_gt(straight, 980);
}

Test(bsdf_values, thin_glass_reflects_from_both_faces)
{
    Bsdf sheet = plain(BSDF_GLASS, ORANGE, 0.0f, 1.5f);
    sheet.thin = true;
    cr_expect(nearly_equal(thin_glass_transmittance(&sheet, vec3(0, 0, 1)),
                           scale(ORANGE, 12.0f / 13.0f), 1e-5f));
    Vec3 wo = direction_at(0.3f, 1.0f);
    cr_expect(nearly_equal(bsdf_sample(&sheet, wo, 0.9f, vec2(0, 0)).wi, negate(wo), 1e-6f));
    sheet.color = vec3(1.0f, 0.0f, 0.0f);
    Vec3 albedo = measure_albedo(&sheet, wo);
    cr_expect_float_eq(albedo.x - albedo.y, thin_glass_transmittance(&sheet, wo).x, 1e-3f);
}

/* From within, a coat of index 1.5 reflects 59.63% of diffuse light. */
Test(bsdf_values, delta_plastic_sums_the_bounces_under_its_coat)
{
    Bsdf plastic = plain(BSDF_PLASTIC, ORANGE, 0.0f, 1.5f);
    Vec3 wi = direction_at(0.4f, 1.0f);
    float boundaries = 0.96f * (1 - complex_fresnel(wi.z, 1.5f)) / 2.25f;
    float expected = boundaries * 0.5f / (1 - 0.5f * 0.5963f) * wi.z / PI;
    cr_expect_float_eq(bsdf_eval(&plastic, UP, wi).value.y / expected, 1.0f, 1e-3f);
}

Test(bsdf_values, principled_keeps_its_colour_under_its_coats)
{
    Bsdf bsdf = plain(BSDF_PRINCIPLED, ORANGE, 0.0f, 1.5f);
    float body = 0.04f + 0.96f * 0.5f;
    cr_expect_float_eq(measure_albedo(&bsdf, UP).y, body, 2e-3f);
    bsdf.clearcoat = 1.0f;
    cr_expect_float_eq(measure_albedo(&bsdf, UP).y, 0.04f + 0.96f * body, 2e-3f);
}

Test(bsdf_values, principled_at_its_limits_is_metal_or_glass)
{
    Vec3 wo = direction_at(0.7f, 0.0f);
    Vec3 wi = direction_at(0.6f, 3.0f);
    Bsdf metal = plain(BSDF_METAL, ORANGE, 0.5f, 1.5f);
    Bsdf glass = plain(BSDF_GLASS, ORANGE, 0.5f, 1.5f);
    Bsdf bsdf = plain(BSDF_PRINCIPLED, ORANGE, 0.5f, 1.5f);
    bsdf.transmission = 1.0f;
    cr_expect(bsdf_transmits(&bsdf));
    cr_expect(nearly_equal(bsdf_eval(&bsdf, wo, other_side(wi)).value,
                           bsdf_eval(&glass, wo, other_side(wi)).value, 1e-6f));
    bsdf.metallic = 1.0f;
    cr_expect_not(bsdf_transmits(&bsdf));
    cr_expect(nearly_equal(bsdf_eval(&bsdf, wo, wi).value, bsdf_eval(&metal, wo, wi).value, 1e-6f));
    bsdf.roughness = 0.0f;
    cr_expect(bsdf_is_delta(&bsdf));
}

Test(bsdf_values, clearcoat_attenuates_delta_refraction_on_the_side_of_the_camera)
{
    Bsdf bsdf = plain(BSDF_PRINCIPLED, vec3(1.0f, 0.0f, 0.0f), 0.0f, 1.5f);
    bsdf.transmission = 1.0f;
    bsdf.clearcoat = 1.0f;
    Vec3 wo = direction_at(0.2f, 0.0f);
    float outside = 1 - complex_fresnel(wo.z, 1.5f);
    float inside = 1 - complex_fresnel(sine_from_cosine(wo.x / 1.5f), 1.5f);
    Vec3 radiance = measure_albedo(&bsdf, wo);
    cr_expect_float_eq(radiance.x - radiance.y, outside * outside, 2e-3f);
    bsdf.importance = true;
    Vec3 importance = measure_albedo(&bsdf, wo);
    cr_expect_float_eq(importance.x - importance.y, outside * inside, 2e-3f);
}
