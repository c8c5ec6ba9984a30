/* A BSDF's parameters: a material at one point, with its textures already looked up. */
#pragma once

#include "kernels/math/vector.h"

typedef enum {
    BSDF_DIFFUSE,
    BSDF_METAL,
    BSDF_GLASS,
    BSDF_PLASTIC,
    BSDF_PRINCIPLED,
    BSDF_KIND_COUNT
} BsdfKind;

/* KHR_materials_specular, which changes a dielectric's reflectance; see specular.h. */
typedef struct {
    bool is_set;
    float strength; /* from 0 to 1 */
    Vec3 color;     /* at least 0 */
} SpecularTint;

/* Colours, roughnesses and amounts are in [0, 1]. A kind reads only the fields that it needs. */
typedef struct {
    BsdfKind kind;
    Vec3 color;
    float roughness;

    /* Principled. */
    float metallic;
    Vec3 metal_color; /* the same as `color`, but in the specular-glossiness model */
    float transmission;
    float clearcoat;
    float clearcoat_roughness;
    SpecularTint tint;

    /* Metal: the complex index, eta + i k. */
    Vec3 conductor_eta;
    Vec3 conductor_k;

    float ior; /* of a coat or a sheet: the material's index over that of the medium outside it */
    float eta; /* of a solid that refracts: the index beyond over the index on wo's side */

    bool exact_fresnel;  /* metal is coloured by its complex index, not by `color` */
    bool thin;           /* glass is a sheet, not the boundary of a solid */
    bool importance;     /* the path began at a light, not at the camera */
    const float *tables; /* see albedo.h */
} Bsdf;

/* A GGX lobe with less roughness than this is treated as a delta lobe. It is below a pixel's width,
 * and close to the rounding error of a direction. */
DEVICE bool ggx_is_delta(float roughness)
{
    return roughness < 0.01f;
}

DEVICE float principled_glass_share(const Bsdf *bsdf)
{
    return (1.0f - bsdf->metallic) * bsdf->transmission;
}

DEVICE float principled_diffuse_share(const Bsdf *bsdf)
{
    return (1.0f - bsdf->metallic) * (1.0f - bsdf->transmission);
}

DEVICE bool bsdf_transmits(const Bsdf *bsdf)
{
    return bsdf->kind == BSDF_GLASS ||
           (bsdf->kind == BSDF_PRINCIPLED && principled_glass_share(bsdf) > 0.0f);
}

/* How much of the material has a diffuse base. */
DEVICE float diffuse_share(const Bsdf *bsdf)
{
    if (bsdf->kind == BSDF_PRINCIPLED) {
        return principled_diffuse_share(bsdf);
    }
    return bsdf->kind == BSDF_DIFFUSE || bsdf->kind == BSDF_PLASTIC ? 1.0f : 0.0f;
}
