/* The tables of GGX mirrors, coats and glass. */
#include "kernels/bsdf/anisotropy.h"
#include "kernels/bsdf/fresnel.h"
#include "src/compile/shading/albedo_tables/tables.h"

/* Consecutive Fibonacci numbers, which make an even lattice of points in the square. */
enum { FACET_COUNT = 1597, LATTICE_STRIDE = 987 };

/* A microfacet, sampled from the normals that are visible from `wo`. */
typedef struct {
    Vec3 normal;
    float cosine;     /* between that and wo */
    float weight;     /* of the sample, in the integral */
    float unshadowed; /* the fraction of its reflection that no other facet shadows */
} Facet;

typedef struct {
    GgxAlpha alpha;
    Vec3 wo;
    Facet facets[FACET_COUNT];
} View;

/* The index of refraction at a step of the table. The last would be infinite, so it is clamped. */
static float ior_at(int step)
{
    float contrast = fminf(square(coordinate(step)), 0.999f);
    return (1.0f + contrast) / (1.0f - contrast);
}

/* Samples the visible normals on a Fibonacci lattice, warped towards the rare steep facets that
 * cause all the energy loss at low roughness. `turns` is the share of the azimuths that symmetry
 * leaves to be sampled. */
static void sample_facets(View *view, float turns)
{
    for (int i = 0; i < FACET_COUNT; i++) {
        float rest = (i + 0.5f) / FACET_COUNT;
        float turn = (i * LATTICE_STRIDE % FACET_COUNT + 0.5f) / FACET_COUNT;
        Vec2 u = {1.0f - square(rest), turns * turn};
        Vec3 normal = ggx_sample_normal(view->alpha, view->wo, 1.0f, u);
        Vec3 wi = reflect(view->wo, normal);
        float unshadowed = wi.z > 0.0f ? ggx_g2_over_g1(view->alpha, view->wo, wi, 1.0f) : 0.0f;
        view->facets[i] =
            (Facet){normal, dot(view->wo, normal), 2.0f * rest / FACET_COUNT, unshadowed};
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
        float reflectance = fresnel_dielectric(facet->cosine, eta);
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
        float reflectance = fresnel_dielectric(facet->cosine, eta);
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

/* Fills the entry for one roughness and cosine in every isotropic table. */
static void fill_entries(float *tables, int roughness_step, int cosine_step)
{
    View view = {.alpha = ggx_alpha(coordinate(roughness_step)), .wo = view_at(cosine_step)};
    sample_facets(&view, 0.5f);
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

void fill_ggx_tables(float *tables)
{
#pragma omp parallel for schedule(dynamic)
    for (int i = 0; i < ALBEDO_STEPS * ALBEDO_STEPS; i++) {
        fill_entries(tables, i / ALBEDO_STEPS, i % ALBEDO_STEPS);
    }
}

/* See ALBEDO_FACETS. A dielectric's reflectance rises about as (1 - cosine)^4, so a
 * stratum's typical cosine is the one that has its mean of that. A histogram stands in for sorting.
 */
static void fill_facet_cosines(const View *view, float *entry)
{
    enum { BIN_COUNT = 256 };
    float weights[BIN_COUNT] = {0};
    float rises[BIN_COUNT] = {0};
    float total = 0.0f;
    for (const Facet *facet = view->facets; facet < view->facets + FACET_COUNT; facet++) {
        int bin = (int)(safe_sqrt(facet->cosine) * (BIN_COUNT - 1));
        float weight = facet->weight * facet->unshadowed;
        weights[bin] += weight;
        rises[bin] += weight * square(square(1.0f - facet->cosine));
        total += weight;
    }
    for (int i = 0; i < FACET_STRATA; i++) {
        float rise = 0.0f;
        float start = 0.0f;
        for (int bin = 0; bin < BIN_COUNT; bin++) {
            float end = start + FACET_STRATA * weights[bin] / total;
            float overlap = fminf(end, i + 1.0f) - fmaxf(start, (float)i);
            rise += overlap > 0.0f ? overlap * rises[bin] / weights[bin] : 0.0f;
            start = end;
        }
        entry[i] = fmaxf(1.0f - sqrtf(sqrtf(rise)), 0.0f);
    }
}

static float coordinate_among(int steps, int step)
{
    return (float)(step % steps) / (float)(steps - 1);
}

void fill_anisotropic_tables(float *tables)
{
#pragma omp parallel for schedule(dynamic)
    for (int i = 0; i < ANISOTROPIC_CURVES; i++) {
        float *curve = tables + ALBEDO_LOST_BY_ANISOTROPIC + i * ALBEDO_CURVE;
        int row = i / ROUGHNESS_STEPS;
        float along = square(coordinate_among(AZIMUTH_STEPS, row / ANISOTROPY_STEPS));
        View view = {.alpha = ggx_anisotropic_alpha(coordinate_among(ROUGHNESS_STEPS, i),
                                                    coordinate_among(ANISOTROPY_STEPS, row))};
        for (int step = 0; step < ALBEDO_STEPS; step++) {
            Vec3 wo = view_at(step);
            view.wo = vec3(wo.x * along, wo.x * sine_from_cosine(along), wo.z);
            sample_facets(&view, 1.0f);
            curve[step] = clampf(lost_by_mirror(&view), 0.0f, 1.0f);
            float *facets = tables + ALBEDO_FACETS + 4 * (i * ALBEDO_CURVE + step);
            fill_facet_cosines(&view, facets);
            facets[FACET_STRATA] = curve[step];
        }
    }
}

void average_azimuths(float *tables)
{
    enum { POINT_COUNT = 1024, CURVES = ANISOTROPY_STEPS * ROUGHNESS_STEPS };
    const int stride = CURVES * ALBEDO_CURVE;
    for (int i = 0; i < CURVES; i++) {
        float *means = tables + ALBEDO_LOST_BY_ANISOTROPIC + i * ALBEDO_CURVE + ALBEDO_STEPS;
        float sum = 0.0f;
        for (int j = 0; j < POINT_COUNT; j++) {
            float cosine2 = square(cosf(0.5f * PI * (j + 0.5f) / POINT_COUNT));
            AlbedoStep step = step_among(AZIMUTH_STEPS, azimuth_coordinate(cosine2));
            sum +=
                lerpf(means[step.below * stride], means[(step.below + 1) * stride], step.fraction);
        }
        for (int azimuth = 0; azimuth < AZIMUTH_STEPS; azimuth++) {
            means[azimuth * stride] = sum / POINT_COUNT;
        }
    }
}
