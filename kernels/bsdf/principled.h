/* The body of glTF 2.0's metallic-roughness material, on which layers.h lays sheen and a clearcoat.
 * It is a blend of metal, glass and coated diffuse, each of which keeps its energy, so the blend
 * does too. Unlike plastic's, the diffuse colour is taken as it is given. */
#pragma once

#include "kernels/bsdf/coated_diffuse.h"
#include "kernels/bsdf/glass.h"
#include "kernels/bsdf/metal.h"

DEVICE bool principled_is_delta(const Bsdf *bsdf)
{
    return principled_diffuse_share(bsdf) == 0.0f &&
           (bsdf->metallic == 0.0f || metal_is_delta(bsdf)) &&
           (principled_glass_share(bsdf) == 0.0f || glass_is_delta(bsdf));
}

DEVICE Bsdf principled_metal(const Bsdf *bsdf)
{
    Bsdf metal = *bsdf;
    metal.color = bsdf->metal_color;
    return metal;
}

/* A walk takes its colour from the medium inside, and even a black one may pass light on. */
DEVICE DiffuseBase principled_base(const Bsdf *bsdf)
{
    if (bsdf->diffuse_transmission == 0.0f && bsdf->subsurface == 0.0f) {
        return opaque_base(bsdf->color);
    }
    float opaque = 1.0f - bsdf->diffuse_transmission;
    DiffuseBase base = {scale(bsdf->color, opaque * (1.0f - bsdf->subsurface)),
                        scale(bsdf->diffuse_transmission_color, bsdf->diffuse_transmission),
                        opaque * bsdf->subsurface, false, maxf(average(bsdf->color), 0.25f)};
    return base;
}

DEVICE BsdfEval principled_eval(const Bsdf *bsdf, Vec3 wo, Vec3 wi)
{
    BsdfEval sum = zero_bsdf_eval();
    if (bsdf->metallic > 0.0f) {
        Bsdf metal = principled_metal(bsdf);
        sum = add_part(sum, metal_eval(&metal, wo, wi), bsdf->metallic, bsdf->metallic);
    }
    float glass = principled_glass_share(bsdf);
    if (glass > 0.0f) {
        sum = add_part(sum, glass_eval(bsdf, wo, wi), glass, glass);
    }
    float diffuse = principled_diffuse_share(bsdf);
    if (diffuse > 0.0f) {
        BsdfEval coated =
            coated_diffuse_eval(base_coat(bsdf), principled_base(bsdf), wo, wi, bsdf->importance);
        sum = add_part(sum, coated, diffuse, diffuse);
    }
    return sum;
}

/* A lone part's shares are constants, which leaves the other parts' code out of its kernel. */
DEVICE bool choose_share(const Bsdf *bsdf, float *u, float share)
{
    return bsdf->is_lone_part ? share > 0.0f : choose(u, share);
}

DEVICE LobeSample principled_sample(const Bsdf *bsdf, Vec3 wo, float u_lobe, Vec2 u)
{
    if (choose_share(bsdf, &u_lobe, bsdf->metallic)) {
        Bsdf metal = principled_metal(bsdf);
        return metal_sample(&metal, wo, u_lobe, u);
    }
    if (choose_share(bsdf, &u_lobe, bsdf->transmission)) {
        return glass_sample(bsdf, wo, u_lobe, u);
    }
    return coated_diffuse_sample(base_coat(bsdf), principled_base(bsdf), wo, u_lobe, u);
}
