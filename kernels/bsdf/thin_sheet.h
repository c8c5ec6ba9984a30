/* The Fresnel terms of thin glass. Shadow rays need these and no sampling code. */
#pragma once

#include "kernels/bsdf/layers.h"

/* The glass material is a pane with two faces. Principled is a single interface, as in
 * KHR_materials_transmission. */
DEVICE FresnelSplit thin_glass_fresnel(const Bsdf *bsdf, float cosine)
{
    if (bsdf->kind == BSDF_PRINCIPLED) {
        return fresnel_tinted(specular_tint(bsdf), cosine, bsdf->ior);
    }
    return grey_split(minf(sheet_reflectance(fresnel_dielectric(cosine, bsdf->ior)), 1.0f));
}

/* What passes straight through delta thin glass, from either side. */
DEVICE Vec3 thin_glass_transmittance(const Bsdf *bsdf, Vec3 wo)
{
    Vec3 passed = mul(bsdf->color, thin_glass_fresnel(bsdf, wo.z).transmitted);
    if (bsdf->kind == BSDF_PRINCIPLED) {
        return scale(passed, principled_glass_share(bsdf) * layers_transmittance(bsdf, wo));
    }
    return passed;
}

/* The only lobe that shadow rays pass through, since it does not bend them. */
DEVICE bool has_delta_thin_glass(const Bsdf *bsdf)
{
    return bsdf->thin && has_glass(bsdf) && ggx_is_delta(bsdf->roughness);
}

DEVICE bool passes_thin_glass(const Bsdf *bsdf, BsdfSample sample)
{
    return has_delta_thin_glass(bsdf) && sample.event == SCATTER_TRANSMISSION && sample.pdf == 0.0f;
}
