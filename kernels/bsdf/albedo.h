/* Directional albedo tables of single-scattering GGX, for energy compensation.
 * The program in src/compile/shading/albedo_tables fills them during the build.
 *
 * A curve holds a value for each cosine, then their mean over the hemisphere. A slice holds a curve
 * for each roughness, and a table a slice for each index. The axes are the square roots of the
 * cosine, of alpha and of the index's contrast, which spreads out the fast changes near zero. */
#pragma once

#include "kernels/bsdf/parameters.h"

enum {
    ALBEDO_STEPS = 32, /* entries along each axis, at equal steps from 0 to 1 */
    ALBEDO_CURVE = ALBEDO_STEPS + 1,
    ALBEDO_SLICE = ALBEDO_STEPS * ALBEDO_CURVE,
    ALBEDO_TABLE = ALBEDO_STEPS * ALBEDO_SLICE,

    /* Where each starts. "Lost" light has met a second facet. */
    ALBEDO_COAT_REFLECTED = 0,
    ALBEDO_LOST_ENTERING = ALBEDO_TABLE,
    ALBEDO_LOST_LEAVING = 2 * ALBEDO_TABLE,
    ALBEDO_LOST_BY_MIRROR = 3 * ALBEDO_TABLE, /* a single slice */

    /* Only FEATURE_PRINCIPLED_EXTENSIONS needs the rest. */
    /* By glass whose only reflection is total. */
    ALBEDO_CLEAR_LOST_ENTERING = ALBEDO_LOST_BY_MIRROR + ALBEDO_SLICE,
    ALBEDO_CLEAR_LOST_LEAVING = ALBEDO_CLEAR_LOST_ENTERING + ALBEDO_TABLE,

    /* A slice each; see sheen.h. */
    ALBEDO_SHEEN_PROJECTED_AREA = ALBEDO_CLEAR_LOST_LEAVING + ALBEDO_TABLE,
    ALBEDO_SHEEN_REFLECTED = ALBEDO_SHEEN_PROJECTED_AREA + ALBEDO_SLICE,

    /* These have a curve for each azimuth, anisotropy and roughness; see anisotropy.h. */
    AZIMUTH_STEPS = 10,
    ANISOTROPY_STEPS = 10,
    ROUGHNESS_STEPS = 23,
    ANISOTROPIC_CURVES = AZIMUTH_STEPS * ANISOTROPY_STEPS * ROUGHNESS_STEPS,
    ANISOTROPIC_TABLE = ANISOTROPIC_CURVES * ALBEDO_CURVE,
    ALBEDO_LOST_BY_ANISOTROPIC = ALBEDO_SHEEN_REFLECTED + ALBEDO_SLICE,

    ALBEDO_CURVES_END = ALBEDO_LOST_BY_ANISOTROPIC + ANISOTROPIC_TABLE,

    /* A mirror's reflection is cut into equal strata, by the cosine at which the light meets its
     * facet. Their typical cosines are a quadrature for any Fresnel term. For each entry of the
     * last table, this has a Vec4 of those cosines and the entry. */
    FACET_STRATA = 3,
    ALBEDO_FACETS = (ALBEDO_CURVES_END + 3) / 4 * 4,
    ALBEDO_FLOAT_COUNT = ALBEDO_FACETS + 4 * ANISOTROPIC_TABLE
};

/* A position between two entries of an axis. */
typedef struct {
    int below;
    float fraction;
} AlbedoStep;

/* A blend of neighbouring curves. Blending is linear, so its mean is the blend of their means. */
typedef struct {
    const float *first;
    float roughness_fraction;
    float index_fraction;
    bool has_index;
} AlbedoCurve;

/* From 0 where the indices match towards 1, and the same from both sides. */
DEVICE float index_contrast(float eta)
{
    return quick_divide(fabsf(eta - 1.0f), eta + 1.0f);
}

DEVICE AlbedoStep step_among(int steps, float coordinate)
{
    float position = clampf(coordinate, 0.0f, 1.0f) * (float)(steps - 1);
    int below = (int)minf(position, (float)(steps - 2));
    AlbedoStep step = {below, position - (float)below};
    return step;
}

DEVICE AlbedoStep albedo_step(float coordinate)
{
    return step_among(ALBEDO_STEPS, coordinate);
}

DEVICE AlbedoCurve albedo_in_slice(const float *slice, float roughness)
{
    AlbedoStep step = albedo_step(roughness);
    AlbedoCurve curve = {slice + step.below * ALBEDO_CURVE, step.fraction, 0.0f, false};
    return curve;
}

DEVICE AlbedoCurve albedo_in_table(const float *table, float roughness, float eta)
{
    AlbedoStep step = albedo_step(quick_sqrt(index_contrast(eta)));
    AlbedoCurve curve = albedo_in_slice(table + step.below * ALBEDO_SLICE, roughness);
    curve.index_fraction = step.fraction;
    curve.has_index = true;
    return curve;
}

/* What single scattering loses on a perfect mirror of the BSDF's roughness. */
DEVICE AlbedoCurve mirror_loss(const Bsdf *bsdf)
{
    return albedo_in_slice(bsdf->tables + ALBEDO_LOST_BY_MIRROR, bsdf->roughness);
}

DEVICE float albedo_entry(AlbedoCurve curve, int entry)
{
    const float *lower = curve.first + entry;
    float value = lerpf(lower[0], lower[ALBEDO_CURVE], curve.roughness_fraction);
    if (!curve.has_index) {
        return value;
    }
    const float *upper = lower + ALBEDO_SLICE;
    float upper_value = lerpf(upper[0], upper[ALBEDO_CURVE], curve.roughness_fraction);
    return lerpf(value, upper_value, curve.index_fraction);
}

DEVICE float albedo_at(AlbedoCurve curve, float cosine)
{
    AlbedoStep step = albedo_step(quick_sqrt(fabsf(cosine)));
    return lerpf(albedo_entry(curve, step.below), albedo_entry(curve, step.below + 1),
                 step.fraction);
}

/* Over the hemisphere, weighted by the cosine. */
DEVICE float albedo_mean(AlbedoCurve curve)
{
    return albedo_entry(curve, ALBEDO_STEPS);
}

/* A diffuse lobe that takes the share `at_o` of the light from wo and hands it out in proportion
 * to the same curve at wi, whose mean is `mean`. It is reciprocal, and includes the cosine.
 * Kelemen and Szirmay-Kalos, "A Microfacet Based Coupled Specular-Matte BRDF Model with Importance
 * Sampling", 2001; Kulla and Conty, "Revisiting Physically Based Shading at Imageworks", 2017. */
DEVICE float compensation_lobe(float at_o, float at_i, float mean, Vec3 wi)
{
    return at_o * quick_divide(at_i, maxf(mean, 1e-20f)) * fabsf(wi.z) * INV_PI;
}

/* What is left after one or more bounces off `color`, if each is followed by another with
 * probability `again`: a geometric series, which for white is 1. */
DEVICE Vec3 interreflected(Vec3 color, float again)
{
    Vec3 escaped = scale(color, maxf(1.0f - again, ULP));
    Vec3 ended = add(escaped, sub(broadcast(1.0f), color));
    return vec3(quick_divide(escaped.x, ended.x), quick_divide(escaped.y, ended.y),
                quick_divide(escaped.z, ended.z));
}
