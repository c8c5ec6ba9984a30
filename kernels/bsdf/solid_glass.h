/* A dielectric interface. The energy that single scattering loses on both sides is pooled, and
 * returned by a diffuse lobe on each side in proportion to that side's loss. So no energy is lost,
 * and the model is reciprocal up to the factor eta^2. */
#pragma once

#include "kernels/bsdf/albedo.h"
#include "kernels/bsdf/lobe.h"
#include "kernels/bsdf/specular.h"

typedef struct {
    AlbedoCurve here, beyond; /* on wo's side, and on the other; without any specular tint */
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

/* What single scattering loses is linear in the reflectance. So under a specular tint it is a blend
 * of what is lost by a mirror, by the plain interface, and by one that reflects only if it must. */
DEVICE float tinted_loss(const Bsdf *bsdf, float plain, float mirror, float clear)
{
    SpecularWeights weights = specular_weights(strongest_channel(bsdf->tint), bsdf->eta);
    float sum = fmaf(weights.plain.x, plain, weights.mirror.x * mirror);
    return clampf(fmaf(1.0f - bsdf->tint.strength, clear, sum), 0.0f, 1.0f);
}

DEVICE AlbedoCurve without_reflection(AlbedoCurve plain_loss)
{
    plain_loss.first += ALBEDO_CLEAR_LOST_ENTERING - ALBEDO_LOST_ENTERING;
    return plain_loss;
}

DEVICE float glass_loss_at(const Bsdf *bsdf, AlbedoCurve side, float cosine)
{
    float plain = albedo_at(side, cosine);
    return bsdf->tint.is_set ? tinted_loss(bsdf, plain, albedo_at(mirror_loss(bsdf), cosine),
                                           albedo_at(without_reflection(side), cosine))
                             : plain;
}

DEVICE float glass_mean_loss(const Bsdf *bsdf, AlbedoCurve side)
{
    float plain = albedo_mean(side);
    return bsdf->tint.is_set ? tinted_loss(bsdf, plain, albedo_mean(mirror_loss(bsdf)),
                                           albedo_mean(without_reflection(side)))
                             : plain;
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
    float mean_beyond = square(bsdf->eta) * glass_mean_loss(bsdf, loss.beyond);
    loss.mean = maxf(glass_mean_loss(bsdf, loss.here) + mean_beyond, 1e-20f);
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
    Vec3 reflected = fresnel_tinted(bsdf->tint, facet.cosine, bsdf->eta);
    float reflectance = reflected_share(bsdf->tint, reflected);
    float facet_share = reflects ? reflectance : maxf(1.0f - reflectance, 0.0f);

    GlassLoss loss = glass_loss(bsdf);
    float lost = glass_loss_at(bsdf, loss.here, wo.z);
    float lost_at_i = glass_loss_at(bsdf, reflects ? loss.here : loss.beyond, wi.z);
    float returned = compensation_lobe(lost, lost_at_i, loss.mean, wi);
    float side_share = reflects ? 1.0f - loss.share_beyond : loss.share_beyond;

    float pdf = fmaf(1.0f - lost, facet_share * facet.pdf,
                     lost * side_share * multiscatter_pdf(bsdf->roughness, wi));
    if (reflects) {
        return make_bsdf_eval(add_scaled(broadcast(returned), reflected, facet.value), pdf);
    }
    float transmitted = fmaf(facet_share, facet.value, returned * square(bsdf->eta));
    return make_bsdf_eval(scale(glass_tint(bsdf), transmitted), pdf);
}

DEVICE LobeSample delta_glass_sample(const Bsdf *bsdf, Vec3 wo, float u_lobe)
{
    Vec3 reflected = fresnel_tinted(bsdf->tint, wo.z, bsdf->eta);
    if (u_lobe < reflected_share(bsdf->tint, reflected)) {
        return sample_mirror(wo, reflected_hue(bsdf->tint, reflected));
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
    if (choose(&u_lobe, glass_loss_at(bsdf, loss.here, wo.z))) {
        Vec3 wi = sample_multiscatter(bsdf->roughness, u).wi;
        return rough_lobe_sample(u_lobe < loss.share_beyond ? other_side(wi) : wi, true);
    }
    Vec3 normal = ggx_sample_normal(ggx_alpha(bsdf->roughness), wo, 1.0f, u);
    if (u_lobe <
        reflected_share(bsdf->tint, fresnel_tinted(bsdf->tint, dot(wo, normal), bsdf->eta))) {
        Vec3 wi = reflect(wo, normal);
        return rough_lobe_sample(wi, wi.z > 0.0f);
    }
    Vec3 wi = refract(wo, normal, bsdf->eta);
    return rough_lobe_sample(wi, wi.z < 0.0f);
}
