/* The reflection from a dielectric coat. What single scattering does not reflect goes on to the
 * base, so the coat needs no energy compensation. */
#pragma once

#include "kernels/bsdf/albedo.h"
#include "kernels/bsdf/lobe.h"
#include "kernels/bsdf/specular.h"

typedef struct {
    float roughness;
    float ior;
    SpecularTint tint;
    AlbedoCurve reflected; /* without the tint */
    AlbedoCurve lost;      /* by a mirror of the same roughness; only a tint needs it */
} Coat;

/* A coat less dense than its surroundings is given the inverse index. That has the same reflectance
 * at normal incidence, but has no critical angle, whose sharp edge the tables could not follow. */
DEVICE Coat make_coat(const float *tables, float roughness, float ior, SpecularTint tint)
{
    Coat coat;
    coat.roughness = ggx_is_delta(roughness) ? 0.0f : roughness;
    coat.ior = ior < 1.0f ? quick_inverse(ior) : ior;
    coat.reflected = albedo_in_table(tables + ALBEDO_COAT_REFLECTED, coat.roughness, ior);
    coat.tint = tint;
    coat.lost = albedo_in_slice(tables + ALBEDO_LOST_BY_MIRROR, coat.roughness);
    return coat;
}

/* The coat of plastic, or that over principled's diffuse base. */
DEVICE Coat base_coat(const Bsdf *bsdf)
{
    return make_coat(bsdf->tables, bsdf->roughness, bsdf->ior, bsdf->tint);
}

/* The share of the light from one direction that is reflected, in any direction. */
DEVICE Vec3 coat_albedo(Coat coat, float cosine)
{
    float reflectance = ggx_is_delta(coat.roughness) ? fresnel_dielectric(fabsf(cosine), coat.ior)
                                                     : albedo_at(coat.reflected, cosine);
    if (coat.tint.is_set) {
        float lost = ggx_is_delta(coat.roughness) ? 0.0f : albedo_at(coat.lost, cosine);
        return tinted_reflectance(coat.tint, coat.ior, reflectance, 1.0f - lost);
    }
    return broadcast(minf(reflectance, 1.0f));
}

/* Its strongest channel, which is the share that the base does not get. */
DEVICE float coat_reflectance(Coat coat, float cosine)
{
    return reflected_share(coat.tint, coat_albedo(coat, cosine));
}

DEVICE float coat_mean_reflectance(Coat coat)
{
    float mean = albedo_mean(coat.reflected);
    return coat.tint.is_set ? max_component(tinted_reflectance(coat.tint, coat.ior, mean,
                                                               1.0f - albedo_mean(coat.lost)))
                            : mean;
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
    return make_bsdf_eval(scale(fresnel_tinted(coat.tint, facet.cosine, coat.ior), facet.value),
                          facet.pdf);
}

/* `weight` is what the coat reflects over the probability of having chosen it. */
DEVICE LobeSample coat_sample(Coat coat, Vec3 wo, Vec3 weight, Vec2 u)
{
    return ggx_is_delta(coat.roughness) ? sample_mirror(wo, weight)
                                        : sample_glossy(coat.roughness, wo, u);
}
