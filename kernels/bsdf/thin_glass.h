/* A sheet of glass with no thickness, such as a window. It bends no light,
 * so the transmitted lobe is the reflected one mirrored in the surface. The two add up to a white
 * metal's lobe, and take that one's energy compensation. Reciprocal. */
#pragma once

#include "kernels/bsdf/albedo.h"
#include "kernels/bsdf/lobe.h"
#include "kernels/bsdf/thin_sheet.h"

/* Multiple scattering has no one angle of incidence, so its reflectance is taken at 45 degrees. */
#define MULTISCATTER_COSINE 0.70710678f

DEVICE BsdfEval thin_glass_eval(const Bsdf *bsdf, Vec3 wo, Vec3 wi)
{
    if (ggx_is_delta(bsdf->roughness) || wi.z == 0.0f) {
        return zero_bsdf_eval();
    }
    bool reflects = wi.z > 0.0f;
    MicrofacetEval facet = glossy_eval(bsdf->roughness, wo, reflects ? wi : other_side(wi));
    Vec3 facet_reflectance = thin_glass_reflectance(bsdf, facet.cosine);
    Vec3 diffuse_reflectance = thin_glass_reflectance(bsdf, MULTISCATTER_COSINE);
    float facet_share = reflected_share(bsdf->tint, facet_reflectance);
    float diffuse_share = reflected_share(bsdf->tint, diffuse_reflectance);
    if (!reflects) {
        facet_share = 1.0f - facet_share;
        diffuse_share = 1.0f - diffuse_share;
    }
    AlbedoCurve loss = mirror_loss(bsdf);
    float lost = albedo_at(loss, wo.z);
    float returned = compensation_lobe(lost, albedo_at(loss, wi.z), albedo_mean(loss), wi);
    Vec3 value =
        reflects ? add_scaled(scale(diffuse_reflectance, returned), facet_reflectance, facet.value)
                 : scale(bsdf->color, fmaf(facet_share, facet.value, diffuse_share * returned));
    float pdf = fmaf(1.0f - lost, facet_share * facet.pdf,
                     lost * diffuse_share * multiscatter_pdf(bsdf->roughness, wi));
    return make_bsdf_eval(value, pdf);
}

DEVICE LobeSample thin_glass_sample(const Bsdf *bsdf, Vec3 wo, float u_lobe, Vec2 u)
{
    if (ggx_is_delta(bsdf->roughness)) {
        Vec3 reflected = thin_glass_reflectance(bsdf, wo.z);
        return u_lobe < reflected_share(bsdf->tint, reflected)
                   ? sample_mirror(wo, reflected_hue(bsdf->tint, reflected))
                   : delta_lobe_sample(negate(wo), bsdf->color);
    }
    LobeSample sampled;
    float cosine = MULTISCATTER_COSINE;
    if (choose(&u_lobe, albedo_at(mirror_loss(bsdf), wo.z))) {
        sampled = sample_multiscatter(bsdf->roughness, u);
    } else {
        sampled = sample_glossy(bsdf->roughness, wo, u);
        cosine = 0.5f * length(add(wo, sampled.wi));
    }
    if (u_lobe >= thin_glass_reflected_share(bsdf, cosine)) {
        sampled.wi = other_side(sampled.wi);
    }
    return sampled;
}
