/* A sheet of glass with no thickness, such as a window. Its two faces undo each other's refraction,
 * so the transmitted lobe is the reflected one mirrored in the surface. The two add up to a white
 * metal's lobe, and take that one's energy compensation. Reciprocal. */
#pragma once

#include "kernels/bsdf/albedo.h"
#include "kernels/bsdf/lobe.h"
#include "kernels/bsdf/thin_sheet.h"

/* Multiple scattering has no one angle of incidence, so its reflectance is taken at 45 degrees. */
DEVICE float thin_glass_diffuse_reflectance(const Bsdf *bsdf)
{
    return thin_glass_reflectance(bsdf, 0.70710678f);
}

DEVICE BsdfEval thin_glass_eval(const Bsdf *bsdf, Vec3 wo, Vec3 wi)
{
    if (ggx_is_delta(bsdf->roughness) || wi.z == 0.0f) {
        return zero_bsdf_eval();
    }
    bool reflects = wi.z > 0.0f;
    MicrofacetEval facet = glossy_eval(bsdf->roughness, wo, reflects ? wi : other_side(wi));
    float facet_share = thin_glass_reflectance(bsdf, facet.cosine);
    float diffuse_share = thin_glass_diffuse_reflectance(bsdf);
    if (!reflects) {
        facet_share = 1.0f - facet_share;
        diffuse_share = 1.0f - diffuse_share;
    }
    AlbedoCurve loss = mirror_loss(bsdf);
    float lost = albedo_at(loss, wo.z);
    float returned = compensation_lobe(lost, albedo_at(loss, wi.z), albedo_mean(loss), wi);
    float value = fmaf(facet_share, facet.value, diffuse_share * returned);
    float pdf = fmaf(1.0f - lost, facet_share * facet.pdf,
                     lost * diffuse_share * multiscatter_pdf(bsdf->roughness, wi));
    return make_bsdf_eval(reflects ? broadcast(value) : scale(bsdf->color, value), pdf);
}

DEVICE LobeSample thin_glass_sample(const Bsdf *bsdf, Vec3 wo, float u_lobe, Vec2 u)
{
    if (ggx_is_delta(bsdf->roughness)) {
        return u_lobe < thin_glass_reflectance(bsdf, wo.z)
                   ? sample_mirror(wo, broadcast(1.0f))
                   : delta_lobe_sample(negate(wo), bsdf->color);
    }
    LobeSample sampled;
    float reflectance;
    if (choose(&u_lobe, albedo_at(mirror_loss(bsdf), wo.z))) {
        sampled = sample_multiscatter(bsdf->roughness, u);
        reflectance = thin_glass_diffuse_reflectance(bsdf);
    } else {
        sampled = sample_glossy(bsdf->roughness, wo, u);
        reflectance = thin_glass_reflectance(bsdf, 0.5f * length(add(wo, sampled.wi)));
    }
    if (u_lobe >= reflectance) {
        sampled.wi = other_side(sampled.wi);
    }
    return sampled;
}
