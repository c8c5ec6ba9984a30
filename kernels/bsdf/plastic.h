/* A diffuse base under a clear coat. Light crosses the coat on its way in and out, and between the
 * two the coat's underside sends some back to the base, which deepens the colour. Reciprocal. */
#pragma once

#include "kernels/bsdf/coated_diffuse.h"

/* By reciprocity, diffuse light leaves the coat 1 / ior^2 times as easily as it enters. */
DEVICE DiffuseBase plastic_base(Coat coat, Vec3 color)
{
    float escaping = quick_divide(1.0f - albedo_mean(coat.reflected), square(coat.ior));
    return opaque_base(interreflected(color, 1.0f - escaping));
}

/* Plastic always has a diffuse lobe. */
DEVICE bool plastic_is_delta(const Bsdf *bsdf)
{
    (void)bsdf;
    return false;
}

DEVICE BsdfEval plastic_eval(const Bsdf *bsdf, Vec3 wo, Vec3 wi)
{
    Coat coat = base_coat(bsdf);
    return coated_diffuse_eval(coat, plastic_base(coat, bsdf->color), wo, wi, bsdf->importance);
}

DEVICE LobeSample plastic_sample(const Bsdf *bsdf, Vec3 wo, float u_lobe, Vec2 u)
{
    Coat coat = base_coat(bsdf);
    return coated_diffuse_sample(coat, plastic_base(coat, bsdf->color), wo, u_lobe, u);
}
