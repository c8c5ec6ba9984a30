/* All of a BSDF's delta lobes at once, for Whitted's tracer and the AOVs, which do not sample them.
 */
#pragma once

#include "kernels/bsdf/glass.h"
#include "kernels/bsdf/layers.h"
#include "kernels/bsdf/principled.h"

typedef struct {
    Vec3 reflected;   /* the weight of the mirror direction */
    Vec3 transmitted; /* the weight of transmitted_wi */
    Vec3 transmitted_wi;
    float clearcoat; /* the weight of its own mirror direction, if it has a normal of its own */
} DeltaLobes;

DEVICE DeltaLobes only_reflection(Vec3 weight)
{
    DeltaLobes lobes = {weight, {0.0f, 0.0f, 0.0f}, {0.0f, 0.0f, -1.0f}, 0.0f};
    return lobes;
}

DEVICE DeltaLobes glass_delta_lobes(const Bsdf *bsdf, Vec3 wo)
{
    if (!glass_is_delta(bsdf)) {
        return only_reflection(broadcast(0.0f));
    }
    FresnelSplit split =
        bsdf->thin ? thin_glass_fresnel(bsdf, wo.z) : solid_glass_fresnel(bsdf, wo.z);
    DeltaLobes lobes = only_reflection(split.reflected);
    if (split.reflection_probability < 1.0f) {
        lobes.transmitted = mul(bsdf->thin ? bsdf->color : glass_tint(bsdf), split.transmitted);
        lobes.transmitted_wi = bsdf->thin ? negate(wo) : refracted_direction(bsdf, wo);
    }
    return lobes;
}

DEVICE Vec3 metal_delta_reflection(const Bsdf *bsdf, Vec3 wo)
{
    return metal_is_delta(bsdf) ? metal_fresnel(bsdf, wo.z) : broadcast(0.0f);
}

DEVICE Vec3 coat_delta_reflection(const Bsdf *bsdf, Vec3 wo)
{
    Coat coat = base_coat(bsdf);
    return coat_is_delta(coat) ? coat_albedo_at_wo(coat, wo) : broadcast(0.0f);
}

DEVICE DeltaLobes principled_delta_lobes(const Bsdf *bsdf, Vec3 wo)
{
    DeltaLobes lobes = glass_delta_lobes(bsdf, wo);
    Vec3 body = scale(lobes.reflected, principled_glass_share(bsdf));
    Bsdf metal = principled_metal(bsdf);
    body = add_scaled(body, metal_delta_reflection(&metal, wo), bsdf->metallic);
    body = add_scaled(body, coat_delta_reflection(bsdf, wo), principled_diffuse_share(bsdf));
    float passed = layers_transmittance(bsdf, wo);
    float coat = ggx_is_delta(bsdf->clearcoat_roughness) ? clearcoat_reflectance(bsdf, wo) : 0.0f;
    lobes.clearcoat = bsdf->has_clearcoat_normal ? coat : 0.0f;
    lobes.reflected = add_scaled(broadcast(coat - lobes.clearcoat), body, passed);
    lobes.transmitted = scale(lobes.transmitted, principled_glass_share(bsdf) * passed);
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
