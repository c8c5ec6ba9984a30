/* A material's perfectly smooth lobes, all at once, for a tracer that follows each of them. */
#pragma once

#include "kernels/bsdf/bsdf.h"

typedef struct {
    Vec3 reflected; /* the weight of the mirror direction */
    Vec3 passed;    /* and of this one: */
    Vec3 through;
} DeltaLobes;

DEVICE DeltaLobes only_reflection(Vec3 weight)
{
    DeltaLobes lobes = {weight, {0.0f, 0.0f, 0.0f}, {0.0f, 0.0f, -1.0f}};
    return lobes;
}

DEVICE DeltaLobes glass_delta_lobes(const Bsdf *bsdf, Vec3 wo)
{
    if (!(bsdf->thin ? ggx_is_delta(bsdf->roughness) : glass_is_delta(bsdf))) {
        return only_reflection(broadcast(0.0f));
    }
    float reflectance =
        bsdf->thin ? thin_glass_reflectance(bsdf, wo.z) : fresnel_dielectric(wo.z, bsdf->eta);
    DeltaLobes lobes = only_reflection(broadcast(reflectance));
    if (reflectance < 1.0f) {
        LobeSample through = bsdf->thin ? delta_lobe_sample(negate(wo), bsdf->color)
                                        : delta_glass_sample(bsdf, wo, 1.0f);
        lobes.passed = scale(through.weight, 1.0f - reflectance);
        lobes.through = through.wi;
    }
    return lobes;
}

DEVICE Vec3 metal_delta_reflection(const Bsdf *bsdf, Vec3 wo)
{
    return ggx_is_delta(bsdf->roughness) ? metal_fresnel(bsdf, wo.z) : broadcast(0.0f);
}

DEVICE Vec3 coat_delta_reflection(const Bsdf *bsdf, Vec3 wo)
{
    Coat coat = make_coat(bsdf->tables, bsdf->roughness, bsdf->ior);
    return broadcast(ggx_is_delta(bsdf->roughness) ? coat_reflectance(coat, wo.z) : 0.0f);
}

DEVICE DeltaLobes principled_delta_lobes(const Bsdf *bsdf, Vec3 wo)
{
    DeltaLobes lobes = glass_delta_lobes(bsdf, wo);
    Vec3 body = scale(lobes.reflected, principled_glass_share(bsdf));
    body = add_scaled(body, metal_delta_reflection(bsdf, wo), bsdf->metallic);
    body = add_scaled(body, coat_delta_reflection(bsdf, wo), principled_diffuse_share(bsdf));
    float varnish = clearcoat_reflectance(bsdf, wo);
    Vec3 gloss = broadcast(ggx_is_delta(bsdf->clearcoat_roughness) ? varnish : 0.0f);
    lobes.reflected = add_scaled(gloss, body, 1.0f - varnish);
    lobes.passed = scale(lobes.passed, principled_glass_share(bsdf) * (1.0f - varnish));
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

/* How much of the material has a diffuse base. */
DEVICE float diffuse_share(const Bsdf *bsdf)
{
    if (bsdf->kind == BSDF_PRINCIPLED) {
        return principled_diffuse_share(bsdf);
    }
    return bsdf->kind == BSDF_DIFFUSE || bsdf->kind == BSDF_PLASTIC ? 1.0f : 0.0f;
}
