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
    MicrofacetEval facet =
        glossy_eval(ggx_alpha(bsdf->roughness), wo, reflects ? wi : other_side(wi));
    FresnelSplit single = thin_glass_fresnel(bsdf, facet.cosine);
    FresnelSplit multiple = thin_glass_fresnel(bsdf, MULTISCATTER_COSINE);
    AlbedoCurve loss = mirror_loss(bsdf);
    float lost = albedo_at(loss, wo.z);
    float returned = compensation_lobe(lost, albedo_at(loss, wi.z), albedo_mean(loss), wi);
    Vec3 value =
        reflects ? add_scaled(scale(multiple.reflected, returned), single.reflected, facet.value)
                 : mul(bsdf->color, add_scaled(scale(multiple.transmitted, returned),
                                               single.transmitted, facet.value));
    float pdf =
        fmaf(1.0f - lost, side_probability(single, reflects) * facet.pdf,
             lost * side_probability(multiple, reflects) * multiscatter_pdf(bsdf->roughness, wi));
    return make_bsdf_eval(value, pdf);
}

DEVICE LobeSample thin_glass_sample(const Bsdf *bsdf, Vec3 wo, float u_lobe, Vec2 u)
{
    if (ggx_is_delta(bsdf->roughness)) {
        FresnelSplit split = thin_glass_fresnel(bsdf, wo.z);
        return u_lobe < split.reflection_probability
                   ? sample_mirror(wo, reflection_weight(split))
                   : delta_lobe_sample(negate(wo), mul(bsdf->color, transmission_weight(split)));
    }
    LobeSample sampled;
    float cosine = MULTISCATTER_COSINE;
    if (choose(&u_lobe, albedo_at(mirror_loss(bsdf), wo.z))) {
        sampled = sample_multiscatter(bsdf->roughness, u);
    } else {
        sampled = sample_glossy(ggx_alpha(bsdf->roughness), wo, u);
        cosine = 0.5f * length(add(wo, sampled.wi));
    }
    if (u_lobe >= thin_glass_fresnel(bsdf, cosine).reflection_probability) {
        sampled.wi = other_side(sampled.wi);
        sampled.event = event_toward(sampled.wi);
    }
    return sampled;
}
