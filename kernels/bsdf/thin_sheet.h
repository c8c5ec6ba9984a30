/* The Fresnel terms of thin glass. Shadow rays need these and no other BSDF code. */
#pragma once

#include "kernels/bsdf/fresnel.h"
#include "kernels/bsdf/parameters.h"

DEVICE float thin_glass_reflectance(const Bsdf *bsdf, float cosine)
{
    return minf(sheet_reflectance(fresnel_dielectric(cosine, bsdf->ior)), 1.0f);
}

/* What passes straight through delta thin glass, from either side. */
DEVICE Vec3 thin_glass_transmittance(const Bsdf *bsdf, float cosine)
{
    return scale(bsdf->color, 1.0f - thin_glass_reflectance(bsdf, fabsf(cosine)));
}

/* The only BSDF that shadow rays pass through, since it does not bend them. */
DEVICE bool is_delta_thin_glass(const Bsdf *bsdf)
{
    return bsdf->kind == BSDF_GLASS && bsdf->thin && ggx_is_delta(bsdf->roughness);
}
