/* A shading normal that leans 53 degrees from the surface's, so that much of what a material
 * scatters must be folded back to the right side. */
#include "kernels/material/scattering.h"
#include "tests/lights/lit_point.h"

/* From above, and grazing from the side that the normal leans to and from the other. */
static const Vec3 VIEWS[] = {{0.0f, 0.6f, 0.8f}, {0.995f, 0.0f, 0.1f}, {-0.995f, 0.0f, 0.1f}};

static SurfaceInteraction interaction_from(const SceneView *scene, Vec3 wo)
{
    SurfaceInteraction interaction = {.is_entering = true, .outside_ior = 1.0f};
    Ray ray = {wo, negate(wo), INFINITY, 0, 0};
    Hit hit = trace_ray(scene, ray, FIND_NEAREST, scene->trace_features);
    cr_assert_neq(hit.primitive, NONE);
    interaction_init(&interaction, scene, hit, scene->features);
    interaction.material = scene->materials + interaction.surface->material;
    interaction_set_bsdf(&interaction, scene, wo, (ShadeKind)interaction.material->kind,
                         scene->features);
    return interaction;
}

static bool scattered_direction(const void *interaction, float u_lobe, Vec2 u, Vec3 *direction)
{
    BsdfSample sample = interaction_sample(interaction, u_lobe, u);
    *direction = sample.wi;
    return sample.pdf > 0.0f;
}

static float scattered_pdf(const void *interaction, Vec3 direction)
{
    return interaction_eval(interaction, direction).pdf;
}

/* A white furnace test of both the samples' weights and eval: each must integrate to 1. */
static void expect_furnace(const SurfaceInteraction *interaction, const char *material)
{
    double sums[2] = {0};
    double squares[2] = {0};
    int strays = 0;
    for (uint32_t i = 0; i < LIGHT_SAMPLES; i++) {
        LightDraw draw = seeded_draw(i);
        BsdfSample sample = interaction_sample(interaction, draw.choice, draw.point);
        if (sample.pdf > 0.0f) {
            BsdfEval value = interaction_eval(interaction, sample.wi);
            double weights[2] = {(double)sample.weight.x, (double)(value.value.x / sample.pdf)};
            for (int way = 0; way < 2; way++) {
                sums[way] += weights[way] / LIGHT_SAMPLES;
                squares[way] += pow(weights[way] - 1, 2) / LIGHT_SAMPLES;
            }
            strays += !is_within_a_percent(sample.pdf, value.pdf) ||
                      (sample.wi.z < 0.0f && !bsdf_transmits(&interaction->bsdf));
        }
    }
    cr_expect_leq(strays, 4, "%s: %d samples leak, or have another pdf", material, strays);
    const double table_error = 0.005;
    for (int way = 0; way < 2; way++) {
        cr_expect_leq(fabs(sums[way] - 1), 5 * sqrt(squares[way] / LIGHT_SAMPLES) + table_error,
                      "%s gives back %g", material, sums[way]);
    }
}

static void check_material(const char *material, bool keeps_radiance)
{
    char *text = format_text("mesh { positions = [[-1, -1, 0], [1, -1, 0], [0, 1, 0]]\n"
                             "    faces = [[0, 1, 2]]; normals = [[4, 0, 3] for i in range(3)]\n"
                             "    material = %s } environment { }",
                             material);
    Compiled compiled;
    compile_on_cpu(&compiled, text);
    for (size_t i = 0; i < COUNT_OF(VIEWS); i++) {
        SurfaceInteraction interaction =
            interaction_from(&compiled.resident.view, normalize(VIEWS[i]));
        cr_assert(interaction.has_shading_normal);
        ChiSquareTest test = {scattered_direction, scattered_pdf, &interaction, .seed = 5,
                              .sample_count = LIGHT_SAMPLES};
        cr_expect_gt(chi_square_p_value(&test), CHI_SQUARE_SIGNIFICANCE,
                     "%s fails chi-square from view %zu", material, i);
        if (keeps_radiance) {
            expect_furnace(&interaction, material);
        }
    }
    compiled_free(&compiled);
    release(text);
}

Test(shading_normal, opaque_materials)
{
    check_material("diffuse { color = 1 }", true);
    check_material("metal { color = 1; roughness = 0.6 }", true);
    check_material("plastic { color = 1; roughness = 0.5 }", true);
    check_material("principled { color = 1; metallic = 0.5 }", true);
}

Test(shading_normal, glass)
{
    check_material("glass { roughness = 0.6; thin = true }", true);
    check_material("glass { roughness = 0.7 }", false);
}
