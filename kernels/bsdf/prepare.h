/* Finds a BSDF's PreparedTerms. A step evaluates and samples its BSDF several times, for one wo. */
#pragma once

#include "kernels/bsdf/layers.h"

/* What a thin film adds to the reflectance, at two angles that are typical of a rough surface on
 * its less dense side. */
DEVICE Vec3 typical_film_gain(const Bsdf *bsdf)
{
    float eta = bsdf->is_inside ? quick_inverse(bsdf->eta) : bsdf->eta;
    Vec3 sum = broadcast(0.0f);
    NO_UNROLL
    for (int i = 0; i < 2; i++) {
        float cosine = i == 0 ? 0.92f : 0.6f;
        cosine = eta < 1.0f ? eta_cos_refracted(cosine, quick_inverse(eta)) * eta : cosine;
        sum = add_scaled(sum, film_gain(specular_tint(bsdf), cosine, eta), 0.5f);
    }
    return sum;
}

/* Must be called before the BSDF is evaluated or sampled for this wo. */
DEVICE void bsdf_prepare(Bsdf *bsdf, Vec3 wo)
{
    PreparedTerms none = {{0.0f, 0.0f, 0.0f}, 0.0f, {0.0f, 0.0f, 0.0f}, 0.0f, 0.0f};
    bsdf->prepared = none;
    /* The kernels for a whole material have no registers to spare for these. */
    if (bsdf->is_lone_part) {
        bsdf->prepared.clearcoat_reflectance = clearcoat_reflectance(bsdf, wo);
        bsdf->prepared.sheen_reflectance = sheen_reflectance(bsdf, wo);
    }
    Coat coat = base_coat(bsdf);
    if (coat_is_bare(coat)) {
        return;
    }
    FacetStrata strata = coat_facets(coat, wo);
    bsdf->prepared.lost = strata.lost;
    if (diffuse_share(bsdf) > 0.0f) {
        bsdf->prepared.coat_albedo = albedo_of_facets(coat, strata);
    }
    if (bsdf->iridescence > 0.0f && has_glass(bsdf) && !bsdf->thin) {
        bsdf->prepared.film_gain = typical_film_gain(bsdf);
    }
}
