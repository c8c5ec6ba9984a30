/* A point in a compiled scene, and the two ways in which light is found from it: by a sample of the
 * lights, and by a ray. Multiple importance sampling is unbiased only if they agree. */
#pragma once

#include <criterion/criterion.h>

#include "kernels/grid/trace.h"
#include "kernels/light/lights.h"
#include "src/base/memory.h"
#include "tests/support/chi_square.h"
#include "tests/support/compiled.h"

enum { LIGHT_SAMPLES = 60000 };

typedef struct {
    const char *text;
    Compiled compiled;
    const SceneView *scene;
    LightSampleContext context;
    int detail; /* for the chi-square test */
} LitPoint;

/* The point is at the origin, and faces up. */
static inline void light_point(LitPoint *lit, const char *text)
{
    compile_on_cpu(&lit->compiled, text);
    lit->text = text;
    lit->detail = 0;
    lit->scene = &lit->compiled.resident.view;
    lit->context = (LightSampleContext){broadcast(0.0f), vec3(0, 1, 0), 0};
}

static inline LightDraw seeded_draw(uint32_t index)
{
    Vec2 point = {seeded_uniform(2, index), seeded_uniform(3, index)};
    return (LightDraw){seeded_uniform(1, index), point, hash_word(index), 0};
}

/* A light sample, whose pdf is 0 if its shadow ray is blocked. */
static inline LightSample unoccluded_sample(const LitPoint *lit, LightDraw draw)
{
    const SceneView *scene = lit->scene;
    Vec3 origin = lit->context.position;
    LightSample sample = sample_lights(scene, lit->context, draw, scene->features);
    Ray ray = sample.is_distant ? (Ray){origin, sample.direction, INFINITY, 0, 0}
                                : (Ray){origin, sub(sample.target, origin), 1.0f, 0, 0};
    if (sample.pdf > 0.0f &&
        trace_ray(scene, ray, FIND_ANY, scene->trace_features).primitive != NONE) {
        return no_light_sample();
    }
    return sample;
}

static inline DistantEval eval_sky(const LitPoint *lit, Vec3 direction)
{
    const Lights *lights = &lit->scene->lights;
    LightShares shares = light_shares(lights, lit->context, lit->scene->features);
    DistantEval sum = {broadcast(0.0f), 0.0f};
    for (uint32_t i = 0; i < lights->distant_count; i++) {
        const DistantLight *light = lights->distant + i;
        DistantEval view =
            distant_eval(lit->scene, light, lit->context, direction, lit->scene->features);
        sum.radiance = add(sum.radiance, view.radiance);
        sum.pdf += distant_pdf(lights, shares, lit->context, i, direction, view.pdf, NONE,
                               lit->scene->features);
    }
    return sum;
}

/* The radiance that a ray finds, and the light pdf that MIS uses for it. */
static inline DistantEval eval_along(const LitPoint *lit, Vec3 direction)
{
    const SceneView *scene = lit->scene;
    Ray ray = {lit->context.position, direction, INFINITY, 0, 0};
    Hit hit = trace_ray(scene, ray, FIND_NEAREST, scene->trace_features);
    if (hit.primitive == NONE) {
        return eval_sky(lit, direction);
    }
    SurfaceInteraction interaction;
    interaction_init(&interaction, scene, hit, scene->features);
    if (interaction.surface->first_light == NONE ||
        dot(direction, interaction.point.normal) >= 0.0f) {
        return (DistantEval){broadcast(0.0f), 0.0f};
    }
    TextureContext texture_context =
        texture_context_at(scene, interaction.surface, hit, scene->features);
    return (DistantEval){
        color_at(scene, interaction.surface->emission, &texture_context, scene->features),
        emitter_pdf(scene, hit, interaction.surface, lit->context, direction, scene->features)};
}

static inline bool sampled_direction(const void *lit, float u_choice, Vec2 u, Vec3 *direction)
{
    LightDraw draw = {u_choice, u, hash_with(float_bits(u.x), float_bits(u.y)), 0};
    LightSample sample = unoccluded_sample(lit, draw);
    *direction = sample.direction;
    return sample.pdf > 0.0f;
}

static inline float claimed_pdf(const void *lit, Vec3 direction)
{
    return eval_along(lit, direction).pdf;
}

/* Within a cone, whose half angle is in radians. */
static inline void expect_samples_follow_pdf(const LitPoint *lit, Vec3 axis, float half_angle)
{
    ChiSquareTest test = {sampled_direction, claimed_pdf, lit,          7, axis,
                          half_angle,        lit->detail, LIGHT_SAMPLES};
    double p = chi_square_p_value(&test);
    cr_expect_gt(p, CHI_SQUARE_SIGNIFICANCE, "chi-square gives p = %g for\n%s", p, lit->text);
}

static inline bool is_within_a_percent(float a, float b)
{
    return fabsf(a - b) <= 0.01f * maxf(a, b);
}

/* Rounding decides at edges and outlines, which are a tiny part of the solid angle. */
static inline void expect_samples_match_rays(const LitPoint *lit)
{
    float found = 0;
    float mismatched = 0;
    for (uint32_t i = 0; i < LIGHT_SAMPLES / 10; i++) {
        LightSample sample = unoccluded_sample(lit, seeded_draw(i));
        if (sample.pdf > 0.0f) {
            DistantEval view = eval_along(lit, sample.direction);
            bool agrees = is_within_a_percent(sample.pdf, view.pdf) &&
                          is_within_a_percent(sample.radiance.x, view.radiance.x);
            found += 1.0f / sample.pdf;
            mismatched += agrees ? 0.0f : 1.0f / sample.pdf;
        }
    }
    cr_expect_lt(mismatched / found, 0.003f, "rays and samples differ over %g of\n%s",
                 (double)(mismatched / found), lit->text);
}

/* In red, within five standard errors. Gives the relative deviation of one sample. */
static inline double expect_irradiance(const LitPoint *lit, double expected)
{
    double sum = 0;
    double squares = 0;
    for (uint32_t i = 0; i < LIGHT_SAMPLES; i++) {
        LightSample sample = unoccluded_sample(lit, seeded_draw(i));
        float cosine = maxf(dot(sample.direction, lit->context.normal), 0.0f);
        double value = sample.pdf > 0.0f ? (double)(sample.radiance.x * cosine / sample.pdf) : 0;
        sum += value;
        squares += value * value;
    }
    double mean = sum / LIGHT_SAMPLES;
    double deviation = sqrt(fmax(squares / LIGHT_SAMPLES - mean * mean, 0));
    double tolerance = 5 * deviation / sqrt(LIGHT_SAMPLES) + 1e-4 * expected;
    cr_expect(fabs(mean - expected) <= tolerance && tolerance <= 0.07 * expected,
              "the irradiance is %g +- %g, not %g, from\n%s", mean, tolerance, expected, lit->text);
    return deviation / expected;
}
