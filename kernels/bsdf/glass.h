/* The glass material: a dielectric that is either a thin sheet or the boundary of a solid. */
#pragma once

#include "kernels/bsdf/solid_glass.h"
#include "kernels/bsdf/thin_glass.h"

DEVICE bool glass_is_delta(const Bsdf *bsdf)
{
    return bsdf->thin ? ggx_is_delta(bsdf->roughness) : solid_glass_is_delta(bsdf);
}

DEVICE BsdfEval glass_eval(const Bsdf *bsdf, Vec3 wo, Vec3 wi)
{
    return bsdf->thin ? thin_glass_eval(bsdf, wo, wi) : solid_glass_eval(bsdf, wo, wi);
}

DEVICE LobeSample glass_sample(const Bsdf *bsdf, Vec3 wo, float u_lobe, Vec2 u)
{
    return bsdf->thin ? thin_glass_sample(bsdf, wo, u_lobe, u)
                      : solid_glass_sample(bsdf, wo, u_lobe, u);
}
