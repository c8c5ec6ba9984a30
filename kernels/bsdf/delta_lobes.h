/* All of a BSDF's delta lobes at once, for Whitted's tracer and the AOVs, which do not sample them.
 */
#pragma once

#include "kernels/bsdf/glass.h"
#include "kernels/bsdf/principled.h"

typedef struct {
    Vec3 reflected;   /* the weight of the mirror direction */
    Vec3 transmitted; /* the weight of transmitted_wi */
    Vec3 transmitted_wi;
} DeltaLobes;

DEVICE DeltaLobes only_reflection(Vec3 weight)
{
    DeltaLobes lobes = {weight, {0.0f, 0.0f, 0.0f}, {0.0f, 0.0f, -1.0f}};
    return lobes;
}

DEVICE DeltaLobes glass_delta_lobes(const Bsdf *bsdf, Vec3 wo)
{
    if (!glass_is_delta(bsdf)) {
        return only_reflection(broadcast(0.0f));
    }
    DeltaLobes lobes = only_reflection(bsdf->thin ? thin_glass_reflectance(bsdf, wo.z)
                                                  : fresnel_tinted(bsdf->tint, wo.z, bsdf->eta));
    float reflectance = reflected_share(bsdf->tint, lobes.reflected);
    if (reflectance < 1.0f) {
        LobeSample sample = bsdf->thin ? delta_lobe_sample(negate(wo), bsdf->color)
                                       : delta_glass_sample(bsdf, wo, 1.0f);
        lobes.transmitted = scale(sample.weight, 1.0f - reflectance);
        lobes.transmitted_wi = sample.wi;
    }
    return lobes;
}

DEVICE Vec3 metal_delta_reflection(const Bsdf *bsdf, Vec3 wo)
{
    return ggx_is_delta(bsdf->roughness) ? metal_fresnel(bsdf, wo.z) : broadcast(0.0f);
}

DEVICE Vec3 coat_delta_reflection(const Bsdf *bsdf, Vec3 wo)
{
    return ggx_is_delta(bsdf->roughness) ? coat_albedo(base_coat(bsdf), wo.z) : broadcast(0.0f);
}

DEVICE DeltaLobes principled_delta_lobes(const Bsdf *bsdf, Vec3 wo)
{
    DeltaLobes lobes = glass_delta_lobes(bsdf, wo);
    Vec3 body = scale(lobes.reflected, principled_glass_share(bsdf));
    Bsdf metal = principled_metal(bsdf);
    body = add_scaled(body, metal_delta_reflection(&metal, wo), bsdf->metallic);
    body = add_scaled(body, coat_delta_reflection(bsdf, wo), principled_diffuse_share(bsdf));
    float clearcoat = clearcoat_reflectance(bsdf, wo);
    Vec3 coat = broadcast(ggx_is_delta(bsdf->clearcoat_roughness) ? clearcoat : 0.0f);
    lobes.reflected = add_scaled(coat, body, 1.0f - clearcoat);
    lobes.transmitted = scale(lobes.transmitted, principled_glass_share(bsdf) * (1.0f - clearcoat));
    return lobes;
}

DEVICE DeltaLobes delta_lobes(const Bsdf *bsdf, Vec3 wo)
{
    switch (bsdf->kind) {
    case BSDF_METAL:
        return only_reflection(metal_delta_reflection(bsdf, wo));
    case BSDF_GLASS:
        return glass_delta_lobes(bsdf, wo);
    case BSDF_PLASTIC:
        return only_reflection(coat_delta_reflection(bsdf, wo));
    case BSDF_PRINCIPLED:
        return principled_delta_lobes(bsdf, wo);
    default:
        return only_reflection(broadcast(0.0f));
    }
}
