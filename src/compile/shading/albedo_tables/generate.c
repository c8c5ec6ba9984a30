/* A program that the build runs. It integrates the kernels' own microfacet model, and prints the
 * tables of kernels/bsdf/albedo.h as a C file that defines albedo_tables(). */
#include <stdio.h>
#include <stdlib.h>

#include "kernels/bsdf/albedo.h"
#include "kernels/bsdf/fresnel.h"
#include "kernels/bsdf/ggx.h"

/* Consecutive Fibonacci numbers, which make an even lattice of points in the square. */
enum { FACET_COUNT = 1597, LATTICE_STRIDE = 987 };

/* A microfacet, sampled from the normals that are visible from `wo`. */
typedef struct {
    Vec3 normal;
    float weight;     /* of the sample, in the integral */
    float unshadowed; /* the fraction of its reflection that no other facet shadows */
} Facet;

typedef struct {
    float alpha;
    Vec3 wo;
    Facet facets[FACET_COUNT];
} View;

static float coordinate(int step)
{
    return (float)step / (ALBEDO_STEPS - 1);
}

/* The index of refraction at a step of the table. The last would be infinite, so it is clamped. */
static float ior_at(int step)
{
    float contrast = fminf(square(coordinate(step)), 0.999f);
    return (1.0f + contrast) / (1.0f - contrast);
}

/* Samples the visible normals on a Fibonacci lattice, warped towards the rare steep facets that
 * cause all the energy loss at low roughness. By symmetry, half of the azimuths are enough. */
static void sample_facets(View *view)
{
    for (int i = 0; i < FACET_COUNT; i++) {
        float rest = (i + 0.5f) / FACET_COUNT;
        float turn = (i * LATTICE_STRIDE % FACET_COUNT + 0.5f) / FACET_COUNT;
        Vec2 u = {1.0f - square(rest), 0.5f * turn};
        Vec3 normal = ggx_sample_normal(view->alpha, view->wo, 1.0f, u);
        Vec3 wi = reflect(view->wo, normal);
        float unshadowed = wi.z > 0.0f ? ggx_g2_over_g1(view->alpha, view->wo, wi, 1.0f) : 0.0f;
        view->facets[i] = (Facet){normal, 2.0f * rest / FACET_COUNT, unshadowed};
    }
}

static float lost_by_mirror(const View *view)
{
    float sum = 0.0f;
    for (const Facet *facet = view->facets; facet < view->facets + FACET_COUNT; facet++) {
        sum += facet->weight * (1.0f - facet->unshadowed);
    }
    return sum;
}

static float reflected_by_coat(const View *view, float eta)
{
    float sum = 0.0f;
    for (const Facet *facet = view->facets; facet < view->facets + FACET_COUNT; facet++) {
        float reflectance = fresnel_dielectric(dot(view->wo, facet->normal), eta);
        sum += facet->weight * reflectance * facet->unshadowed;
    }
    return sum;
}

/* `strength` scales any reflection that is not total. */
static float lost_by_glass(const View *view, float eta, float strength)
{
    float independence = ggx_refraction_independence(eta);
    float sum = 0.0f;
    for (const Facet *facet = view->facets; facet < view->facets + FACET_COUNT; facet++) {
        float reflectance = fresnel_dielectric(dot(view->wo, facet->normal), eta);
        reflectance *= reflectance < 1.0f ? strength : 1.0f;
        float unshadowed = reflectance * facet->unshadowed;
        Vec3 wi = refract(view->wo, facet->normal, eta);
        if (reflectance < 1.0f && wi.z < 0.0f) {
            unshadowed +=
                (1.0f - reflectance) * ggx_g2_over_g1(view->alpha, view->wo, wi, independence);
        }
        sum += facet->weight * (1.0f - unshadowed);
    }
    return sum;
}

/* Fills the entry for one roughness and cosine in every table. */
static void fill_entries(float *tables, int roughness_step, int cosine_step)
{
    float cosine = fmaxf(square(coordinate(cosine_step)), 1e-5f);
    View view = {.alpha = ggx_alpha(coordinate(roughness_step)),
                 .wo = {sine_from_cosine(cosine), 0.0f, cosine}};
    sample_facets(&view);
    float *entry = tables + roughness_step * ALBEDO_CURVE + cosine_step;
    entry[ALBEDO_LOST_BY_MIRROR] = clampf(lost_by_mirror(&view), 0.0f, 1.0f);
    /* At the first index of refraction, which is 1, nothing is reflected or lost. */
    for (int step = 1; step < ALBEDO_STEPS; step++) {
        float eta = ior_at(step);
        entry += ALBEDO_SLICE;
        entry[ALBEDO_COAT_REFLECTED] = clampf(reflected_by_coat(&view, eta), 0.0f, 1.0f);
        entry[ALBEDO_LOST_ENTERING] = clampf(lost_by_glass(&view, eta, 1.0f), 0.0f, 1.0f);
        entry[ALBEDO_LOST_LEAVING] = clampf(lost_by_glass(&view, 1.0f / eta, 1.0f), 0.0f, 1.0f);
        entry[ALBEDO_CLEAR_LOST_ENTERING] = clampf(lost_by_glass(&view, eta, 0.0f), 0.0f, 1.0f);
        entry[ALBEDO_CLEAR_LOST_LEAVING] =
            clampf(lost_by_glass(&view, 1.0f / eta, 0.0f), 0.0f, 1.0f);
    }
}

/* The cosine-weighted mean of a curve as the kernels interpolate it, so that the energy
 * compensation lobe restores exactly what is lost. With x = sqrt(cos), the weight 2 cos dcos is 4
 * x^3 dx. */
static float mean_of(const float *curve)
{
    enum { POINT_COUNT = 16 * (ALBEDO_STEPS - 1) };
    float sum = 0.0f;
    for (int i = 0; i < POINT_COUNT; i++) {
        float x = (i + 0.5f) / POINT_COUNT;
        AlbedoStep step = albedo_step(x);
        sum += lerpf(curve[step.below], curve[step.below + 1], step.fraction) * 4.0f * x * x * x;
    }
    return sum / POINT_COUNT;
}

static void print_source(const float *tables)
{
    puts("/* Generated by " __FILE__ ". */");
    puts("#include \"src/compile/shading/albedo_tables.h\"");
    puts("static const float TABLES[ALBEDO_FLOAT_COUNT] = {");
    for (int i = 0; i < ALBEDO_FLOAT_COUNT; i++) {
        printf("%af,%c", (double)tables[i], (i + 1) % ALBEDO_CURVE ? ' ' : '\n');
    }
    puts("};");
    puts("const float *albedo_tables(void) { return TABLES; }");
}

int main(void)
{
    static float tables[ALBEDO_FLOAT_COUNT];
#pragma omp parallel for schedule(dynamic)
    for (int i = 0; i < ALBEDO_STEPS * ALBEDO_STEPS; i++) {
        fill_entries(tables, i / ALBEDO_STEPS, i % ALBEDO_STEPS);
    }
    for (float *curve = tables; curve < tables + ALBEDO_FLOAT_COUNT; curve += ALBEDO_CURVE) {
        curve[ALBEDO_STEPS] = mean_of(curve);
    }
    print_source(tables);
    return fflush(stdout) == 0 && !ferror(stdout) ? EXIT_SUCCESS : EXIT_FAILURE;
}
