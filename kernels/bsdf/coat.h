/* The reflection from a dielectric coat. What single scattering does not reflect goes on to the
 * base, so the coat needs no energy compensation. */
#pragma once

#include "kernels/bsdf/albedo.h"
#include "kernels/bsdf/fresnel.h"
#include "kernels/bsdf/lobe.h"
#include "kernels/bsdf/parameters.h"

typedef struct {
    float roughness;
    float ior;
    AlbedoCurve reflected;
} Coat;

/* A coat less dense than its surroundings is given the inverse index. That has the same reflectance
 * at normal incidence, but has no critical angle, whose sharp edge the tables could not follow. */
DEVICE Coat make_coat(const float *tables, float roughness, float ior)
{
    Coat coat;
    coat.roughness = ggx_is_delta(roughness) ? 0.0f : roughness;
    coat.ior = ior < 1.0f ? quick_inverse(ior) : ior;
    coat.reflected = albedo_in_table(tables + ALBEDO_COAT_REFLECTED, coat.roughness, ior);
    return coat;
}

/* The share of the light from one direction that is reflected, in any direction. */
DEVICE float coat_reflectance(Coat coat, float cosine)
{
    float reflectance = ggx_is_delta(coat.roughness) ? fresnel_dielectric(fabsf(cosine), coat.ior)
                                                     : albedo_at(coat.reflected, cosine);
    return minf(reflectance, 1.0f);
}

/* How often to sample the coat, above something of this albedo. */
DEVICE float coat_probability(float reflectance, float albedo)
{
    float total = fmaf(1.0f - reflectance, albedo, reflectance);
    return minf(quick_divide(reflectance, maxf(total, 1e-20f)), 1.0f);
}

DEVICE BsdfEval coat_eval(Coat coat, Vec3 wo, Vec3 wi)
{
    if (ggx_is_delta(coat.roughness) || wi.z <= 0.0f) {
        return zero_bsdf_eval();
    }
    MicrofacetEval facet = glossy_eval(coat.roughness, wo, wi);
    float value = facet.value * fresnel_dielectric(facet.cosine, coat.ior);
    return make_bsdf_eval(broadcast(value), facet.pdf);
}

/* `weight` is what the coat reflects over the probability of having chosen it. */
DEVICE LobeSample coat_sample(Coat coat, Vec3 wo, float weight, Vec2 u)
{
    return ggx_is_delta(coat.roughness) ? sample_mirror(wo, broadcast(weight))
                                        : sample_glossy(coat.roughness, wo, u);
}
