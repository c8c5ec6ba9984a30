/* KHR_materials_clearcoat: a varnish, which may have a normal of its own. Then it can reflect to a
 * direction below the shading frame's horizon. */
#pragma once

#include "kernels/bsdf/coat.h"
#include "kernels/math/basis.h"

#define CLEARCOAT_IOR 1.5f

DEVICE Coat make_clearcoat(const Bsdf *bsdf)
{
    return make_coat(bsdf->tables, bsdf->clearcoat_roughness, CLEARCOAT_IOR, no_specular_tint());
}

DEVICE Vec3 to_clearcoat_frame(const Bsdf *bsdf, Vec3 w)
{
    return bsdf->has_clearcoat_normal ? to_local(basis_from_normal(bsdf->clearcoat_normal), w) : w;
}

/* wo is above the varnish's horizon, but for rounding. */
DEVICE Vec3 clearcoat_view(const Bsdf *bsdf, Vec3 wo)
{
    Vec3 view = to_clearcoat_frame(bsdf, wo);
    view.z = bsdf->has_clearcoat_normal ? maxf(view.z, 1e-6f) : view.z;
    return view;
}

DEVICE float clearcoat_reflectance(const Bsdf *bsdf, Vec3 w)
{
    if (!(bsdf->clearcoat > 0.0f)) {
        return 0.0f;
    }
    return bsdf->clearcoat * coat_reflectance(make_clearcoat(bsdf), to_clearcoat_frame(bsdf, w));
}

DEVICE BsdfEval clearcoat_eval(const Bsdf *bsdf, Vec3 wo, Vec3 wi)
{
    BsdfEval coat =
        coat_eval(make_clearcoat(bsdf), clearcoat_view(bsdf, wo), to_clearcoat_frame(bsdf, wi));
    return make_bsdf_eval(scale(coat.value, bsdf->clearcoat), coat.pdf);
}

/* `weight` is what it reflects over the probability of having chosen it. */
DEVICE LobeSample clearcoat_sample(const Bsdf *bsdf, Vec3 wo, float weight, Vec2 u)
{
    LobeSample sampled =
        coat_sample(make_clearcoat(bsdf), clearcoat_view(bsdf, wo), broadcast(weight), u);
    if (bsdf->has_clearcoat_normal) {
        sampled.wi = from_local(basis_from_normal(bsdf->clearcoat_normal), sampled.wi);
    }
    return sampled;
}
