/* A dielectric interface. The energy that single scattering loses on both sides is pooled, and
 * returned by a diffuse lobe on each side in proportion to that side's loss. So no energy is lost,
 * and the model is reciprocal up to the factor eta^2. */
#pragma once

#include "kernels/bsdf/albedo.h"
#include "kernels/bsdf/lobe.h"
#include "kernels/bsdf/specular.h"

/* Only a thin film makes the channels' losses differ. */
typedef struct {
    AlbedoCurve here, beyond; /* on wo's side, and on the other; without any specular tint */
    Vec3 mean;                /* of both sides together */
    float share_beyond;
} GlassLoss;

/* The refracted lobe narrows with the contrast, and where the indices match it has no width. */
DEVICE bool solid_glass_is_delta(const Bsdf *bsdf)
{
    float width = square(bsdf->roughness) * index_contrast(bsdf->eta);
    return ggx_is_delta(bsdf->roughness) || width < 4e-6f;
}

/* Radiance is concentrated on entering a denser medium, and importance is not. Veach,
 * "Non-symmetric Scattering in Light Transport Algorithms", 1996. */
DEVICE Vec3 glass_tint(const Bsdf *bsdf)
{
    bool is_kept = bsdf->importance || bsdf->keeps_radiance;
    return scale(bsdf->color, is_kept ? 1.0f : quick_inverse(square(bsdf->eta)));
}

/* A thin film reflects alike for both ends of a refracted ray, so it is seen from outside. */
DEVICE FresnelSplit solid_glass_fresnel(const Bsdf *bsdf, float cosine)
{
    float eta = bsdf->eta;
    if (bsdf->iridescence > 0.0f && bsdf->is_inside) {
        eta = quick_inverse(bsdf->eta);
        cosine = eta_cos_refracted(cosine, bsdf->eta) * eta;
        if (cosine == 0.0f) {
            return grey_split(1.0f);
        }
    }
    return fresnel_tinted(specular_tint(bsdf), cosine, eta);
}

/* What single scattering loses is linear in the reflectance. So under a specular tint it is a blend
 * of what is lost by a mirror, by the plain interface, and by one that reflects only if it must. */
DEVICE Vec3 tinted_loss(const Bsdf *bsdf, float plain, float mirror, float clear)
{
    SpecularWeights weights = specular_weights(strongest_channel(specular_tint(bsdf)), bsdf->eta);
    float sum = fmaf(weights.plain.x, plain, weights.mirror.x * mirror);
    sum = fmaf(1.0f - bsdf->specular, clear, sum);
    return saturate3(add_scaled(broadcast(sum), bsdf->prepared.film_gain, mirror - clear));
}

DEVICE AlbedoCurve without_reflection(AlbedoCurve plain_loss)
{
    plain_loss.first += ALBEDO_CLEAR_LOST_ENTERING - ALBEDO_LOST_ENTERING;
    return plain_loss;
}

DEVICE Vec3 glass_loss_at(const Bsdf *bsdf, AlbedoCurve side, float cosine)
{
    float plain = albedo_at(side, cosine);
    return bsdf->has_specular_tint ? tinted_loss(bsdf, plain, albedo_at(mirror_loss(bsdf), cosine),
                                                 albedo_at(without_reflection(side), cosine))
                                   : broadcast(plain);
}

DEVICE Vec3 glass_mean_loss(const Bsdf *bsdf, AlbedoCurve side)
{
    float plain = albedo_mean(side);
    return bsdf->has_specular_tint ? tinted_loss(bsdf, plain, albedo_mean(mirror_loss(bsdf)),
                                                 albedo_mean(without_reflection(side)))
                                   : broadcast(plain);
}

/* In equilibrium, eta^2 times as much light arrives from beyond. Sampling follows the green. */
DEVICE GlassLoss glass_loss(const Bsdf *bsdf)
{
    bool enters = bsdf->eta > 1.0f;
    const float *entering = bsdf->tables + ALBEDO_LOST_ENTERING;
    const float *leaving = bsdf->tables + ALBEDO_LOST_LEAVING;
    GlassLoss loss;
    loss.here = albedo_in_table(enters ? entering : leaving, bsdf->roughness, bsdf->eta);
    loss.beyond = albedo_in_table(enters ? leaving : entering, bsdf->roughness, bsdf->eta);
    Vec3 beyond = scale(glass_mean_loss(bsdf, loss.beyond), square(bsdf->eta));
    loss.mean = max3(add(glass_mean_loss(bsdf, loss.here), beyond), broadcast(1e-20f));
    loss.share_beyond = minf(quick_divide(beyond.y, loss.mean.y), 1.0f);
    return loss;
}

DEVICE BsdfEval solid_glass_eval(const Bsdf *bsdf, Vec3 wo, Vec3 wi)
{
    if (solid_glass_is_delta(bsdf) || wi.z == 0.0f) {
        return zero_bsdf_eval();
    }
    bool reflects = wi.z > 0.0f;
    GgxAlpha alpha = ggx_alpha(bsdf->roughness);
    MicrofacetEval facet =
        reflects ? ggx_reflection(alpha, wo, wi, 1.0f) : ggx_refraction(alpha, wo, wi, bsdf->eta);
    FresnelSplit split = solid_glass_fresnel(bsdf, facet.cosine);

    GlassLoss loss = glass_loss(bsdf);
    Vec3 at_o = glass_loss_at(bsdf, loss.here, wo.z);
    Vec3 at_i = glass_loss_at(bsdf, reflects ? loss.here : loss.beyond, wi.z);
    Vec3 returned = vec3(compensation_lobe(at_o.x, at_i.x, loss.mean.x, wi),
                         compensation_lobe(at_o.y, at_i.y, loss.mean.y, wi),
                         compensation_lobe(at_o.z, at_i.z, loss.mean.z, wi));
    float side_share = reflects ? 1.0f - loss.share_beyond : loss.share_beyond;

    float pdf = fmaf(1.0f - at_o.y, side_probability(split, reflects) * facet.pdf,
                     at_o.y * side_share * multiscatter_pdf(bsdf->roughness, wi));
    if (reflects) {
        return make_bsdf_eval(add_scaled(returned, split.reflected, facet.value), pdf);
    }
    Vec3 transmitted =
        add_scaled(scale(returned, square(bsdf->eta)), split.transmitted, facet.value);
    return make_bsdf_eval(mul(glass_tint(bsdf), transmitted), pdf);
}

DEVICE Vec3 refracted_direction(const Bsdf *bsdf, Vec3 wo)
{
    Vec3 bent = vec3(wo.x, wo.y, eta_cos_refracted(wo.z, bsdf->eta));
    return scale(bent, -quick_inverse(bsdf->eta));
}

DEVICE LobeSample delta_glass_sample(const Bsdf *bsdf, Vec3 wo, float u_lobe)
{
    FresnelSplit split = solid_glass_fresnel(bsdf, wo.z);
    if (u_lobe < split.reflection_probability) {
        return sample_mirror(wo, reflection_weight(split));
    }
    return delta_lobe_sample(refracted_direction(bsdf, wo),
                             mul(glass_tint(bsdf), transmission_weight(split)));
}

DEVICE LobeSample solid_glass_sample(const Bsdf *bsdf, Vec3 wo, float u_lobe, Vec2 u)
{
    if (solid_glass_is_delta(bsdf)) {
        return delta_glass_sample(bsdf, wo, u_lobe);
    }
    GlassLoss loss = glass_loss(bsdf);
    if (choose(&u_lobe, glass_loss_at(bsdf, loss.here, wo.z).y)) {
        Vec3 wi = sample_multiscatter(bsdf->roughness, u).wi;
        return rough_lobe_sample(u_lobe < loss.share_beyond ? other_side(wi) : wi, true);
    }
    Vec3 normal = ggx_sample_normal(ggx_alpha(bsdf->roughness), wo, 1.0f, u);
    if (u_lobe < solid_glass_fresnel(bsdf, dot(wo, normal)).reflection_probability) {
        Vec3 wi = reflect(wo, normal);
        return rough_lobe_sample(wi, wi.z > 0.0f);
    }
    Vec3 wi = refract(wo, normal, bsdf->eta);
    return rough_lobe_sample(wi, wi.z < 0.0f);
}
