/* A diffuse base under a clear coat. Light crosses the coat on its way in and out, and between the
 * two the coat's underside sends some back to the base, which deepens the colour. Reciprocal. */
#pragma once

#include "kernels/bsdf/coat.h"
#include "kernels/bsdf/parameters.h"

/* The base scatters `albedo` of the light that the coat lets in. */
DEVICE BsdfEval coated_diffuse_eval(Coat coat, Vec3 albedo, Vec3 wo, Vec3 wi)
{
    if (wi.z <= 0.0f) {
        return zero_bsdf_eval();
    }
    float reflectance = coat_reflectance(coat, wo.z);
    float base = compensation_lobe(1.0f - reflectance, 1.0f - coat_reflectance(coat, wi.z),
                                   1.0f - coat_mean_reflectance(coat), wi);
    float probability = coat_probability(reflectance, average(albedo));
    BsdfEval sum = make_bsdf_eval(scale(albedo, base), (1.0f - probability) * wi.z * INV_PI);
    return add_part(sum, coat_eval(coat, wo, wi), 1.0f, probability);
}

DEVICE LobeSample coated_diffuse_sample(Coat coat, Vec3 albedo, Vec3 wo, float u_lobe, Vec2 u)
{
    Vec3 reflected = coat_albedo(coat, wo.z);
    float probability = coat_probability(reflected_share(coat.tint, reflected), average(albedo));
    if (u_lobe < probability) {
        /* A faint tint can make the probability too small to invert. */
        return coat_sample(coat, wo, scale(reflected, quick_inverse(maxf(probability, 1e-20f))), u);
    }
    return rough_lobe_sample(sample_cosine_hemisphere(u), true);
}

/* By reciprocity, diffuse light leaves the coat 1 / ior^2 times as easily as it enters. */
DEVICE Vec3 plastic_albedo(Coat coat, Vec3 color)
{
    float escaping = quick_divide(1.0f - albedo_mean(coat.reflected), square(coat.ior));
    return interreflected(color, 1.0f - escaping);
}

/* Plastic always has a diffuse lobe. */
DEVICE bool plastic_is_delta(const Bsdf *bsdf)
{
    (void)bsdf;
    return false;
}

DEVICE BsdfEval plastic_eval(const Bsdf *bsdf, Vec3 wo, Vec3 wi)
{
    Coat coat = base_coat(bsdf);
    return coated_diffuse_eval(coat, plastic_albedo(coat, bsdf->color), wo, wi);
}

DEVICE LobeSample plastic_sample(const Bsdf *bsdf, Vec3 wo, float u_lobe, Vec2 u)
{
    Coat coat = base_coat(bsdf);
    return coated_diffuse_sample(coat, plastic_albedo(coat, bsdf->color), wo, u_lobe, u);
}
