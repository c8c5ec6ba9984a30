/* A dielectric interface. The energy that single scattering loses on both sides is pooled, and
 * returned by a diffuse lobe on each side in proportion to that side's loss. So no energy is lost,
 * and the model is reciprocal up to the factor eta^2. */
#pragma once

#include "kernels/bsdf/albedo.h"
#include "kernels/bsdf/fresnel.h"
#include "kernels/bsdf/lobe.h"
#include "kernels/bsdf/parameters.h"

typedef struct {
    AlbedoCurve here, beyond; /* on wo's side, and on the other */
    float mean;               /* of both sides together */
    float share_beyond;
} GlassLoss;

/* The refracted lobe narrows with the contrast, and where the indices match it has no width. */
DEVICE bool solid_glass_is_delta(const Bsdf *bsdf)
{
    float width = ggx_alpha(bsdf->roughness) * index_contrast(bsdf->eta);
    return ggx_is_delta(bsdf->roughness) || width < 4e-6f;
}

/* Radiance is concentrated on entering a denser medium, and importance is not. Veach,
 * "Non-symmetric Scattering in Light Transport Algorithms", 1996. */
DEVICE Vec3 glass_tint(const Bsdf *bsdf)
{
    return scale(bsdf->color, bsdf->importance ? 1.0f : quick_inverse(square(bsdf->eta)));
}

/* In equilibrium, eta^2 times as much light arrives from beyond. */
DEVICE GlassLoss glass_loss(const Bsdf *bsdf)
{
    bool enters = bsdf->eta > 1.0f;
    const float *entering = bsdf->tables + ALBEDO_LOST_ENTERING;
    const float *leaving = bsdf->tables + ALBEDO_LOST_LEAVING;
    GlassLoss loss;
    loss.here = albedo_in_table(enters ? entering : leaving, bsdf->roughness, bsdf->eta);
    loss.beyond = albedo_in_table(enters ? leaving : entering, bsdf->roughness, bsdf->eta);
    float mean_beyond = square(bsdf->eta) * albedo_mean(loss.beyond);
    loss.mean = maxf(albedo_mean(loss.here) + mean_beyond, 1e-20f);
    loss.share_beyond = minf(quick_divide(mean_beyond, loss.mean), 1.0f);
    return loss;
}

DEVICE BsdfEval solid_glass_eval(const Bsdf *bsdf, Vec3 wo, Vec3 wi)
{
    if (solid_glass_is_delta(bsdf) || wi.z == 0.0f) {
        return zero_bsdf_eval();
    }
    bool reflects = wi.z > 0.0f;
    float alpha = ggx_alpha(bsdf->roughness);
    MicrofacetEval facet =
        reflects ? ggx_reflection(alpha, wo, wi, 1.0f) : ggx_refraction(alpha, wo, wi, bsdf->eta);
    float reflectance = fresnel_dielectric(facet.cosine, bsdf->eta);
    float facet_share = reflects ? reflectance : maxf(1.0f - reflectance, 0.0f);

    GlassLoss loss = glass_loss(bsdf);
    float lost = albedo_at(loss.here, wo.z);
    float lost_at_i = albedo_at(reflects ? loss.here : loss.beyond, wi.z);
    float returned = compensation_lobe(lost, lost_at_i, loss.mean, wi);
    float side_share = reflects ? 1.0f - loss.share_beyond : loss.share_beyond;

    float value =
        fmaf(facet_share, facet.value, reflects ? returned : returned * square(bsdf->eta));
    float pdf = fmaf(1.0f - lost, facet_share * facet.pdf,
                     lost * side_share * multiscatter_pdf(bsdf->roughness, wi));
    return make_bsdf_eval(reflects ? broadcast(value) : scale(glass_tint(bsdf), value), pdf);
}

DEVICE LobeSample delta_glass_sample(const Bsdf *bsdf, Vec3 wo, float u_lobe)
{
    if (u_lobe < fresnel_dielectric(wo.z, bsdf->eta)) {
        return sample_mirror(wo, broadcast(1.0f));
    }
    Vec3 bent = vec3(wo.x, wo.y, eta_cos_refracted(wo.z, bsdf->eta));
    return delta_lobe_sample(scale(bent, -quick_inverse(bsdf->eta)), glass_tint(bsdf));
}

DEVICE LobeSample solid_glass_sample(const Bsdf *bsdf, Vec3 wo, float u_lobe, Vec2 u)
{
    if (solid_glass_is_delta(bsdf)) {
        return delta_glass_sample(bsdf, wo, u_lobe);
    }
    GlassLoss loss = glass_loss(bsdf);
    if (choose(&u_lobe, albedo_at(loss.here, wo.z))) {
        Vec3 wi = sample_multiscatter(bsdf->roughness, u).wi;
        return rough_lobe_sample(u_lobe < loss.share_beyond ? other_side(wi) : wi, true);
    }
    Vec3 normal = ggx_sample_normal(ggx_alpha(bsdf->roughness), wo, 1.0f, u);
    if (u_lobe < fresnel_dielectric(dot(wo, normal), bsdf->eta)) {
        Vec3 wi = reflect(wo, normal);
        return rough_lobe_sample(wi, wi.z > 0.0f);
    }
    Vec3 wi = refract(wo, normal, bsdf->eta);
    return rough_lobe_sample(wi, wi.z < 0.0f);
}
