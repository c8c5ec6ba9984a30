/* How a surface scatters light, whatever its kind. These are pure functions in the shading frame of
 * scatter.h; wi.z < 0 is transmission. Where `kind` is a constant, the switches fold away. */
#pragma once

#include "kernels/bsdf/diffuse.h"
#include "kernels/bsdf/principled.h"
#include "kernels/bsdf/thin_glass.h"

/* Whether every lobe is perfectly smooth, so that sampling a light would be in vain. */
DEVICE bool bsdf_is_delta(const Bsdf *bsdf)
{
    switch (bsdf->kind) {
    case BSDF_METAL:
        return ggx_is_delta(bsdf->roughness);
    case BSDF_GLASS:
        return bsdf->thin ? ggx_is_delta(bsdf->roughness) : glass_is_delta(bsdf);
    case BSDF_PRINCIPLED:
        return principled_is_delta(bsdf);
    default:
        return false;
    }
}

DEVICE bool bsdf_transmits(const Bsdf *bsdf)
{
    return bsdf->kind == BSDF_GLASS ||
           (bsdf->kind == BSDF_PRINCIPLED && principled_glass_share(bsdf) > 0.0f);
}

/* The sum of the lobes that are not perfectly smooth. */
DEVICE BsdfEval bsdf_eval(const Bsdf *bsdf, Vec3 wo, Vec3 wi)
{
    switch (bsdf->kind) {
    case BSDF_METAL:
        return metal_eval(bsdf, wo, wi);
    case BSDF_GLASS:
        return bsdf->thin ? thin_glass_eval(bsdf, wo, wi) : glass_eval(bsdf, wo, wi);
    case BSDF_PLASTIC:
        return plastic_eval(bsdf, wo, wi);
    case BSDF_PRINCIPLED:
        return principled_eval(bsdf, wo, wi);
    default:
        return diffuse_eval(bsdf->color, wi);
    }
}

DEVICE LobeSample bsdf_sample_lobe(const Bsdf *bsdf, Vec3 wo, float u_lobe, Vec2 u)
{
    switch (bsdf->kind) {
    case BSDF_METAL:
        return metal_sample(bsdf, wo, u_lobe, u);
    case BSDF_GLASS:
        return bsdf->thin ? thin_glass_sample(bsdf, wo, u_lobe, u)
                          : glass_sample(bsdf, wo, u_lobe, u);
    case BSDF_PLASTIC:
        return plastic_sample(bsdf, wo, u_lobe, u);
    default:
        return principled_sample(bsdf, wo, u_lobe, u);
    }
}

/* The random numbers are in [0, 1). Unless a smooth lobe is chosen, the pdf and weight are those
 * that bsdf_eval gives. */
DEVICE BsdfSample bsdf_sample(const Bsdf *bsdf, Vec3 wo, float u_lobe, Vec2 u)
{
    if (bsdf->kind == BSDF_DIFFUSE) {
        return diffuse_sample(bsdf->color, u);
    }
    LobeSample sampled = bsdf_sample_lobe(bsdf, wo, u_lobe, u);
    BsdfSample sample = {sampled.wi, sampled.weight, 0.0f};
    if (sampled.is_rough) {
        BsdfEval all = bsdf_eval(bsdf, wo, sampled.wi);
        /* Rounding can put a direction just outside the lobe that proposed it. */
        if (all.pdf > 1e-20f) {
            sample.weight = scale(all.value, quick_inverse(all.pdf));
            sample.pdf = all.pdf;
        }
    }
    return sample;
}
