/* KHR_materials_sheen: a layer of fibres that stand up from the surface. Its microfacets have the
 * "Charlie" distribution of Estevez and Kulla, "Production Friendly Microfacet Sheen BRDF", 2017.
 *
 * Their fit to Smith's masking makes light at low roughness. So the masking comes from a table of
 * the facets' projected area, which is what they fitted. */
#pragma once

#include "kernels/bsdf/albedo.h"
#include "kernels/bsdf/lobe.h"

/* Below this, the sheen is too near the rim to be seen. */
#define MIN_SHEEN_ROUGHNESS 0.07f

/* The tables' axis is the square root of the roughness's way from its least to 1. */
DEVICE float sheen_roughness_at(float coordinate)
{
    return lerpf(MIN_SHEEN_ROUGHNESS, 1.0f, square(coordinate));
}

DEVICE AlbedoCurve sheen_curve(const float *slice, float roughness)
{
    float way = (roughness - MIN_SHEEN_ROUGHNESS) * (1.0f / (1.0f - MIN_SHEEN_ROUGHNESS));
    return albedo_in_slice(slice, safe_sqrt(way));
}

DEVICE float charlie_distribution(float roughness, Vec3 normal)
{
    float exponent = quick_inverse(square(maxf(roughness, MIN_SHEEN_ROUGHNESS)));
    float sine2 = clampf(fmaf(normal.x, normal.x, square(normal.y)), 1e-30f, 1.0f);
    return (0.5f * INV_PI) * (2.0f + exponent) * quick_power(sine2, 0.5f * exponent);
}

/* The white BSDF times wi.z, for wi.z > 0, with height-correlated masking. */
DEVICE float charlie_reflection(const float *tables, float roughness, Vec3 wo, Vec3 wi)
{
    AlbedoCurve area = sheen_curve(tables + ALBEDO_SHEEN_PROJECTED_AREA, roughness);
    float masking = fmaf(albedo_at(area, wo.z) - wo.z, wi.z, albedo_at(area, wi.z) * wo.z);
    return charlie_distribution(roughness, normalize(add(wo, wi))) *
           quick_divide(0.25f * wi.z, maxf(masking, 1e-20f));
}

DEVICE bool has_sheen(const Bsdf *bsdf)
{
    return max_component(bsdf->sheen) > 0.0f;
}

/* Of its strongest channel, which is the share that the body does not get. */
DEVICE float sheen_reflectance(const Bsdf *bsdf, Vec3 w)
{
    if (!has_sheen(bsdf)) {
        return 0.0f;
    }
    AlbedoCurve white = sheen_curve(bsdf->tables + ALBEDO_SHEEN_REFLECTED, bsdf->sheen_roughness);
    return max_component(bsdf->sheen) * albedo_at(white, w.z);
}

DEVICE BsdfEval sheen_eval(const Bsdf *bsdf, Vec3 wo, Vec3 wi)
{
    if (wi.z <= 0.0f) {
        return zero_bsdf_eval();
    }
    float white = charlie_reflection(bsdf->tables, bsdf->sheen_roughness, wo, wi);
    return make_bsdf_eval(scale(bsdf->sheen, white), cone_pdf(1.0f));
}

/* The lobe is broad and lies low, so the hemisphere is sampled uniformly. */
DEVICE LobeSample sheen_sample(Vec2 u)
{
    return rough_lobe_sample(sample_cone(u, 1.0f), true);
}
