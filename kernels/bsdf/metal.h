/* A conductor. Multiple scattering between facets is a diffuse lobe, tinted again by each bounce.
 * Reciprocal. */
#pragma once

#include "kernels/bsdf/anisotropy.h"
#include "kernels/bsdf/lobe.h"
#include "kernels/bsdf/thin_film.h"

DEVICE Vec3 metal_fresnel(const Bsdf *bsdf, float cosine)
{
    if (bsdf->exact_fresnel) {
        return fresnel_conductor(cosine, bsdf->conductor_eta, bsdf->conductor_k);
    }
    Vec3 bare = fresnel_schlick(cosine, bsdf->color);
    if (bsdf->iridescence > 0.0f) {
        Vec3 filmed = thin_film_reflectance(thin_film_of(bsdf), cosine, index_of_f0(bsdf->color));
        return lerp3(bare, filmed, bsdf->iridescence);
    }
    return bare;
}

DEVICE bool metal_is_delta(const Bsdf *bsdf)
{
    return reflection_is_delta(bsdf->roughness, bsdf->anisotropy);
}

DEVICE GgxAlpha metal_alpha(const Bsdf *bsdf)
{
    return ggx_anisotropic_alpha(bsdf->roughness, bsdf->anisotropy);
}

/* The roughness that tells how near the horizon the lost light lies. */
DEVICE float metal_multiscatter_roughness(const Bsdf *bsdf)
{
    return maxf(bsdf->roughness, 0.5f * bsdf->anisotropy);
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
    if (metal_is_delta(bsdf) || wi.z <= 0.0f) {
        return zero_bsdf_eval();
    }
    float lost = reflection_loss_at_wo(bsdf, wo);
    float mean_lost = reflection_mean_loss(bsdf);
    float returned = compensation_lobe(lost, reflection_loss_at(bsdf, wi), mean_lost, wi);
    MicrofacetEval facet = glossy_eval(metal_alpha(bsdf), wo, wi);
    Vec3 value = scale(metal_fresnel(bsdf, facet.cosine), facet.value);
    value = add_scaled(value, metal_interreflected_color(bsdf, mean_lost), returned);
    float pdf = fmaf(1.0f - lost, facet.pdf,
                     lost * multiscatter_pdf(metal_multiscatter_roughness(bsdf), wi));
    return make_bsdf_eval(value, pdf);
}

DEVICE LobeSample metal_sample(const Bsdf *bsdf, Vec3 wo, float u_lobe, Vec2 u)
{
    if (metal_is_delta(bsdf)) {
        return sample_mirror(wo, metal_fresnel(bsdf, wo.z));
    }
    if (u_lobe < reflection_loss_at_wo(bsdf, wo)) {
        return sample_multiscatter(metal_multiscatter_roughness(bsdf), u);
    }
    return sample_glossy(metal_alpha(bsdf), wo, u);
}
