/* The tables of sheen: its facets' projected area, and then the albedo that follows from that. */
#include "kernels/bsdf/sheen.h"
#include "src/compile/shading/albedo_tables/tables.h"

enum { HEIGHTS = 192, AZIMUTHS = 64 };

typedef float (*Integrand)(const float *tables, float roughness, Vec3 wo, Vec3 w);

static float projected_area(const float *tables, float roughness, Vec3 wo, Vec3 normal)
{
    (void)tables;
    return charlie_distribution(roughness, normal) * fmaxf(dot(wo, normal), 0.0f);
}

/* Over the hemisphere, by the midpoint rule. The heights crowd toward the horizon, where both the
 * facets and their reflection lie. By symmetry, half of the azimuths are enough. */
static float integrate(Integrand integrand, const float *tables, float roughness, Vec3 wo)
{
    float sum = 0.0f;
    for (int i = 0; i < HEIGHTS; i++) {
        float root = (i + 0.5f) / HEIGHTS;
        float sine = sine_from_cosine(square(root));
        for (int j = 0; j < AZIMUTHS; j++) {
            float azimuth = PI * (j + 0.5f) / AZIMUTHS;
            Vec3 w = vec3(sine * cosf(azimuth), sine * sinf(azimuth), square(root));
            sum += 2.0f * root * integrand(tables, roughness, wo, w);
        }
    }
    return sum * 2.0f * PI / (HEIGHTS * AZIMUTHS);
}

static void fill_slice(float *tables, int slice, Integrand integrand, float greatest)
{
#pragma omp parallel for
    for (int row = 0; row < ALBEDO_STEPS; row++) {
        for (int step = 0; step < ALBEDO_STEPS; step++) {
            float value =
                integrate(integrand, tables, sheen_roughness_at(coordinate(row)), view_at(step));
            tables[slice + row * ALBEDO_CURVE + step] = fminf(value, greatest);
        }
    }
}

void fill_sheen_tables(float *tables)
{
    fill_slice(tables, ALBEDO_SHEEN_PROJECTED_AREA, projected_area, INFINITY);
    fill_slice(tables, ALBEDO_SHEEN_REFLECTED, charlie_reflection, 1.0f);
}
