/* The varnish over a principled material: KHR_materials_clearcoat. */
#pragma once

#include "kernels/bsdf/coat.h"

#define CLEARCOAT_IOR 1.5f

DEVICE Coat make_clearcoat(const Bsdf *bsdf)
{
    return make_coat(bsdf->tables, bsdf->clearcoat_roughness, CLEARCOAT_IOR, no_specular_tint());
}

DEVICE float clearcoat_reflectance(const Bsdf *bsdf, Vec3 w)
{
    return bsdf->clearcoat > 0.0f ? bsdf->clearcoat * coat_reflectance(make_clearcoat(bsdf), w.z)
                                  : 0.0f;
}
