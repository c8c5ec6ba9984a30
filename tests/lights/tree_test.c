/* The choice among many bounded lights. */
#include "tests/lights/lit_point.h"

#define SCATTER "fn spread(i, k) = 2 * [random(i, k), random(i, k, 1), random(i, k, 2)] - 1\n"

static const char MANY_LIGHTS[] =
    SCATTER "for (i in range(40)) {\n"
            "    let power = pow(10, 4 * random(i))\n"
            "    point_light { position = 9 * spread(i, 1); intensity = power }\n"
            "    spot_light { position = 9 * spread(i, 2); direction = spread(i, 3)\n"
            "                 angle = 5 + 3 * i; intensity = power }\n"
            "    group { emission = power; rotate = 180 * spread(i, 4); translate = spread(i, 5)\n"
            "        scale = [i % 2 == 0 ? 1 : -1, 1, i % 3 == 0 ? 0.5 : 1]\n"
            "        quad { translate = [4, 0, 0] }\n"
            "        disk { center = [0, 6, 0]; normal = spread(i, 6) }\n"
            "        sphere { center = [0, 0, 8]; radius = 0.3 }\n"
            "        cylinder { from = 3; to = 3.5; radius = 0.1 } } }";

/* Every third is in a medium. */
static LightSampleContext seeded_light_context(uint32_t index)
{
    Vec3 place = {seeded_uniform(4, index), seeded_uniform(5, index), seeded_uniform(6, index)};
    Vec3 normal = sample_cone(vec2(seeded_uniform(7, index), seeded_uniform(8, index)), 2.0f);
    return (LightSampleContext){add_scaled(broadcast(-12.0f), place, 24.0f),
                                index % 3 == 0 ? broadcast(0.0f) : normal, 0};
}

static double probability_of(const LitPoint *lit, size_t light)
{
    const Lights *lights = &lit->scene->lights;
    return (double)light_tree_pmf(lights->tree, LIGHT_ROOT, lit->context,
                                  lights->bounded[light].node);
}

static bool reaches(const LitPoint *lit, size_t index)
{
    const SceneView *scene = lit->scene;
    const Light *light = scene->lights.bounded + index;
    LightSampleContext context = lit->context;
    for (uint32_t i = 0; i < 8; i++) {
        LightSample sample =
            light->kind == LIGHT_POINT
                ? point_light_sample(&scene->lights, light->index, context, scene->features)
                : area_light_sample(scene, light, context, seeded_draw(i), scene->features);
        bool is_above = !has_normal(context) || dot(sample.direction, context.normal) > 0.0f;
        if (is_above && sample.pdf > 0.0f && sample.radiance.x > 0.0f) {
            return true;
        }
    }
    return false;
}

static void check_probabilities(const char *text)
{
    LitPoint lit;
    light_point(&lit, text);
    int starved = 0;
    for (uint32_t i = 0; i < 200; i++) {
        lit.context = seeded_light_context(i);
        double sum = 0;
        for (size_t light = 0; light < lit.compiled.scene.lights.count; light++) {
            double probability = probability_of(&lit, light);
            starved += probability == 0 && reaches(&lit, light);
            sum += probability;
        }
        cr_assert_leq(sum, 1 + 1e-5);
    }
    cr_expect_eq(starved, 0, "%d times a light that shines could not be chosen", starved);
    compiled_free(&lit.compiled);
}

Test(light_tree, every_light_that_reaches_a_point_can_be_chosen)
{
    check_probabilities(MANY_LIGHTS);
}

Test(light_tree, a_faint_light_can_be_chosen_beside_a_blinding_one)
{
    check_probabilities("point_light { intensity = 1e12 } point_light { position = 1 }");
    check_probabilities("point_light { position = 1 } point_light { intensity = 1e12 }");
}

static void check_choices(const LitPoint *lit)
{
    size_t count = lit->compiled.scene.lights.count;
    int *chosen = allocate(count, sizeof *chosen);
    int misreported = 0;
    for (uint32_t i = 0; i < LIGHT_SAMPLES; i++) {
        LightDraw draw = seeded_draw(i);
        LightChoice choice = light_tree_sample(lit->scene->lights.tree, LIGHT_ROOT, 1.0f,
                                               lit->context, draw.choice, draw.seed);
        if (choice.light != NONE) {
            chosen[choice.light]++;
            misreported +=
                fabs(probability_of(lit, choice.light) / (double)choice.probability - 1) > 1e-4;
        }
    }
    cr_expect_eq(misreported, 0);
    for (size_t light = 0; light < count; light++) {
        double expected = LIGHT_SAMPLES * probability_of(lit, light);
        cr_expect_leq(fabs(chosen[light] - expected), 5 * sqrt(expected) + 3,
                      "light %zu is chosen %d times, not %g", light, chosen[light], expected);
    }
    release(chosen);
}

Test(light_tree, choices_follow_the_probabilities)
{
    LitPoint lit;
    light_point(&lit, MANY_LIGHTS);
    for (uint32_t i = 0; i < 3; i++) {
        lit.context = seeded_light_context(i);
        check_choices(&lit);
    }
    compiled_free(&lit.compiled);
}

Test(light_tree, directions_toward_many_surfaces_follow_the_pdf)
{
    LitPoint lit;
    light_point(&lit,
                SCATTER "for (i in range(12)) { group { emission = 1 + i\n"
                        "    rotate = 180 * spread(i, 1); scale = [i % 2 - 0.6, 0.5, 0.5]\n"
                        "    sphere { center = [0, 0, 6] } box { translate = [0, 6, 0] } } }");
    /* A face that is seen nearly edge on is a sliver of high density. */
    lit.detail = 3;
    expect_samples_follow_pdf(&lit, vec3(0, 1, 0), PI);
    expect_samples_match_rays(&lit);
    compiled_free(&lit.compiled);
}

/* A choice that ignored distance would deviate by nearly 20 times the mean. */
Test(light_tree, ten_thousand_lights_are_no_noisier_than_the_few_that_matter)
{
    LitPoint lit;
    light_point(&lit, "for (x in range(-50, 50)) { for (z in range(-50, 50)) {\n"
                      "    point_light { position = [x, 1, z] } } }");
    double irradiance = 0;
    for (int x = -50; x < 50; x++) {
        for (int z = -50; z < 50; z++) {
            irradiance += pow(x * x + 1 + z * z, -1.5);
        }
    }
    cr_expect_lt(expect_irradiance(&lit, irradiance), 2);
    compiled_free(&lit.compiled);
}

/* The variance of choosing one of some equal point lights, over the square of their sum. */
static double variance_of_choice(const LitPoint *lit)
{
    const Lights *lights = &lit->scene->lights;
    double sum = 0;
    double second_moment = 0;
    for (size_t i = 0; i < lit->compiled.scene.lights.count; i++) {
        Vec3 offset = sub(lights->points[lights->bounded[i].index].position, lit->context.position);
        double irradiance = 1 / (double)dot(offset, offset);
        sum += irradiance;
        second_moment += irradiance * irradiance / probability_of(lit, i);
    }
    return second_moment / (sum * sum) - 1;
}

/* Choosing blindly among six can give 5. */
Test(light_tree, a_point_in_the_gap_between_a_few_lights_does_not_starve_the_others)
{
    LitPoint lit;
    light_point(&lit,
                SCATTER "for (i in range(6)) { point_light { position = 9 * spread(i, 1) } }");
    for (uint32_t i = 0; i < 3000; i += 3) {
        lit.context = seeded_light_context(i);
        double variance = variance_of_choice(&lit);
        cr_assert_lt(variance, 2, "%g at point %u", variance, i);
    }
    compiled_free(&lit.compiled);
}
