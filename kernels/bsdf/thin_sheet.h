/* The Fresnel terms of thin glass. Shadow rays need these and no sampling code. */
#pragma once

#include "kernels/bsdf/clearcoat.h"

/* The glass material is a pane with two faces. Principled is a single interface, as in
 * KHR_materials_transmission. */
DEVICE Vec3 thin_glass_reflectance(const Bsdf *bsdf, float cosine)
{
    if (bsdf->kind == BSDF_PRINCIPLED) {
        return min3(fresnel_tinted(bsdf->tint, cosine, bsdf->ior), broadcast(1.0f));
    }
    return broadcast(minf(sheet_reflectance(fresnel_dielectric(cosine, bsdf->ior)), 1.0f));
}

DEVICE float thin_glass_reflected_share(const Bsdf *bsdf, float cosine)
{
    return reflected_share(bsdf->tint, thin_glass_reflectance(bsdf, cosine));
}

/* What passes straight through delta thin glass, from either side. */
DEVICE Vec3 thin_glass_transmittance(const Bsdf *bsdf, Vec3 wo)
{
    float share = 1.0f - thin_glass_reflected_share(bsdf, wo.z);
    if (bsdf->kind == BSDF_PRINCIPLED) {
        share *= principled_glass_share(bsdf) * (1.0f - clearcoat_reflectance(bsdf, wo));
    }
    return scale(bsdf->color, share);
}

/* The only lobe that shadow rays pass through, since it does not bend them. A BSDF that has it
 * transmits in no other way. */
DEVICE bool has_delta_thin_glass(const Bsdf *bsdf)
{
    return bsdf->thin && bsdf_transmits(bsdf) && ggx_is_delta(bsdf->roughness);
}
