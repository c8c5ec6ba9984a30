/* A conductor. Multiple scattering between facets is a diffuse lobe, tinted again by each bounce.
 * Reciprocal. */
#pragma once

#include "kernels/bsdf/albedo.h"
#include "kernels/bsdf/fresnel.h"
#include "kernels/bsdf/lobe.h"
#include "kernels/bsdf/parameters.h"

DEVICE Vec3 metal_fresnel(const Bsdf *bsdf, float cosine)
{
    return bsdf->exact_fresnel ? fresnel_conductor(cosine, bsdf->conductor_eta, bsdf->conductor_k)
                               : fresnel_schlick(cosine, bsdf->color);
}

DEVICE bool metal_is_delta(const Bsdf *bsdf)
{
    return ggx_is_delta(bsdf->roughness);
}

/* The colour of two or more bounces, if each is followed by another with probability `again`. */
DEVICE Vec3 metal_interreflected_color(const Bsdf *bsdf, float again)
{
    Vec3 f0 = bsdf->exact_fresnel ? fresnel_conductor_f0(bsdf->conductor_eta, bsdf->conductor_k)
                                  : bsdf->color;
    Vec3 mean = fresnel_schlick_mean(f0);
    return mul(mean, interreflected(mean, again));
}

DEVICE BsdfEval metal_eval(const Bsdf *bsdf, Vec3 wo, Vec3 wi)
{
    if (ggx_is_delta(bsdf->roughness) || wi.z <= 0.0f) {
        return zero_bsdf_eval();
    }
    AlbedoCurve loss = mirror_loss(bsdf);
    float lost = albedo_at(loss, wo.z);
    float mean_lost = albedo_mean(loss);
    float returned = compensation_lobe(lost, albedo_at(loss, wi.z), mean_lost, wi);
    MicrofacetEval facet = glossy_eval(bsdf->roughness, wo, wi);
    Vec3 value = scale(metal_fresnel(bsdf, facet.cosine), facet.value);
    value = add_scaled(value, metal_interreflected_color(bsdf, mean_lost), returned);
    float pdf = fmaf(1.0f - lost, facet.pdf, lost * multiscatter_pdf(bsdf->roughness, wi));
    return make_bsdf_eval(value, pdf);
}

DEVICE LobeSample metal_sample(const Bsdf *bsdf, Vec3 wo, float u_lobe, Vec2 u)
{
    if (ggx_is_delta(bsdf->roughness)) {
        return sample_mirror(wo, metal_fresnel(bsdf, wo.z));
    }
    if (u_lobe < albedo_at(mirror_loss(bsdf), wo.z)) {
        return sample_multiscatter(bsdf->roughness, u);
    }
    return sample_glossy(bsdf->roughness, wo, u);
}
