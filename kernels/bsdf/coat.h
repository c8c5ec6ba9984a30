/* The reflection from a dielectric coat. What single scattering does not reflect goes on to the
 * base, so the coat needs no energy compensation. */
#pragma once

#include "kernels/bsdf/anisotropy.h"
#include "kernels/bsdf/lobe.h"
#include "kernels/bsdf/specular.h"

typedef struct {
    float roughness;
    float anisotropy;
    float ior;
    SpecularTint tint;
    AlbedoCurve reflected; /* without the tint */
    AlbedoCurve lost;      /* by a mirror of the same roughness; only a tint needs it */
    const float *tables;
    Vec3 prepared_albedo; /* see PreparedTerms */
} Coat;

/* A coat less dense than its surroundings is given the inverse index. That has the same reflectance
 * at normal incidence, but has no critical angle, whose sharp edge the tables could not follow. */
DEVICE Coat make_coat(const float *tables, float roughness, float ior, SpecularTint tint)
{
    Coat coat;
    coat.roughness = ggx_is_delta(roughness) ? 0.0f : roughness;
    coat.anisotropy = 0.0f;
    coat.ior = ior < 1.0f ? quick_inverse(ior) : ior;
    coat.reflected = albedo_in_table(tables + ALBEDO_COAT_REFLECTED, coat.roughness, ior);
    coat.tint = tint;
    coat.lost = albedo_in_slice(tables + ALBEDO_LOST_BY_MIRROR, coat.roughness);
    coat.tables = tables;
    coat.prepared_albedo = broadcast(0.0f);
    return coat;
}

/* The coat of plastic, or that over principled's diffuse base. */
DEVICE Coat base_coat(const Bsdf *bsdf)
{
    Coat coat = make_coat(bsdf->tables, bsdf->roughness, bsdf->ior, specular_tint(bsdf));
    coat.anisotropy = bsdf->anisotropy;
    coat.prepared_albedo = bsdf->prepared.coat_albedo;
    return coat;
}

DEVICE bool coat_is_delta(Coat coat)
{
    return reflection_is_delta(coat.roughness, coat.anisotropy);
}

DEVICE GgxAlpha coat_alpha(Coat coat)
{
    return ggx_anisotropic_alpha(coat.roughness, coat.anisotropy);
}

/* The share of the light at one cosine that would be reflected, in any direction, if the coat had
 * no thin film and no anisotropy. */
DEVICE Vec3 bare_coat_albedo(Coat coat, float cosine)
{
    float reflectance = ggx_is_delta(coat.roughness) ? fresnel_dielectric(fabsf(cosine), coat.ior)
                                                     : albedo_at(coat.reflected, cosine);
    if (coat.tint.is_set) {
        float lost = ggx_is_delta(coat.roughness) ? 0.0f : albedo_at(coat.lost, cosine);
        return tinted_reflectance(coat.tint, coat.ior, reflectance, 1.0f - lost);
    }
    return broadcast(minf(reflectance, 1.0f));
}

/* Whether that is its albedo. */
DEVICE bool coat_is_bare(Coat coat)
{
    return coat.anisotropy == 0.0f && coat.tint.film.share == 0.0f;
}

/* No table could hold the albedo for every film and anisotropy, so the Fresnel term is averaged
 * over a few facets. */
DEVICE Vec3 albedo_of_facets(Coat coat, FacetStrata strata)
{
    uint32_t count = coat_is_delta(coat) ? 1 : FACET_STRATA;
    Vec3 sum = broadcast(0.0f);
    NO_UNROLL
    for (uint32_t i = 0; i < count; i++) {
        sum = add(sum, fresnel_tinted(coat.tint, component(strata.cosines, i), coat.ior).reflected);
    }
    return saturate3(scale(sum, quick_divide(1.0f - strata.lost, (float)count)));
}

DEVICE FacetStrata coat_facets(Coat coat, Vec3 w)
{
    FacetStrata smooth = {broadcast(fabsf(w.z)), 0.0f};
    return coat_is_delta(coat) ? smooth
                               : facet_strata(coat.tables, coat.roughness, coat.anisotropy, w);
}

/* The share of the light from w that is reflected, in any direction. */
DEVICE Vec3 coat_albedo(Coat coat, Vec3 w)
{
    return coat_is_bare(coat) ? bare_coat_albedo(coat, w.z)
                              : albedo_of_facets(coat, coat_facets(coat, w));
}

DEVICE Vec3 coat_albedo_at_wo(Coat coat, Vec3 wo)
{
    return coat_is_bare(coat) ? bare_coat_albedo(coat, wo.z) : coat.prepared_albedo;
}

/* Its strongest channel, which is the share that the base does not get. */
DEVICE float coat_reflectance(Coat coat, Vec3 w)
{
    return reflected_share(coat.tint, coat_albedo(coat, w));
}

DEVICE float bare_coat_reflectance(Coat coat, float cosine)
{
    return reflected_share(coat.tint, bare_coat_albedo(coat, cosine));
}

DEVICE float bare_coat_mean_reflectance(Coat coat)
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
    if (coat_is_delta(coat) || wi.z <= 0.0f) {
        return zero_bsdf_eval();
    }
    MicrofacetEval facet = glossy_eval(coat_alpha(coat), wo, wi);
    Vec3 reflected = fresnel_tinted(coat.tint, facet.cosine, coat.ior).reflected;
    return make_bsdf_eval(scale(reflected, facet.value), facet.pdf);
}

/* `weight` is what the coat reflects over the probability of having chosen it. */
DEVICE LobeSample coat_sample(Coat coat, Vec3 wo, Vec3 weight, Vec2 u)
{
    return coat_is_delta(coat) ? sample_mirror(wo, weight) : sample_glossy(coat_alpha(coat), wo, u);
}
