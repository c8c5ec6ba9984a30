/* A material as the scene describes it. */
#pragma once

#include "kernels/bsdf/parameters.h"
#include "kernels/texture/texture.h"

/* What can happen to a path's ray. Each has a queue and a kernel of its own, so that a warp's lanes
 * do the same work. The first five are the BsdfKinds. */
typedef enum {
    SHADE_DIFFUSE = BSDF_DIFFUSE,
    SHADE_METAL = BSDF_METAL,
    SHADE_GLASS = BSDF_GLASS,
    SHADE_PLASTIC = BSDF_PLASTIC,
    SHADE_PRINCIPLED = BSDF_PRINCIPLED,
    SHADE_NULL_BOUNDARY, /* it goes straight on, through a boundary that has no BSDF */
    SHADE_MEDIUM,        /* it scatters before it gets to a surface */
    SHADE_MISS,
    SHADE_KIND_COUNT
} ShadeKind;

enum { MATERIAL_INVISIBLE = SHADE_NULL_BOUNDARY, MATERIAL_MIX = SHADE_KIND_COUNT };

enum {
    MATERIAL_THIN = 1 << 0,
    MATERIAL_EXACT_FRESNEL = 1 << 1,
    MATERIAL_SPECULAR_TINT = 1 << 2,       /* `specular` and `specular_color` are not both 1 */
    MATERIAL_SPECULAR_GLOSSINESS = 1 << 3, /* see set_specular_glossiness */
    MATERIAL_SHADOW_CATCHER = 1 << 4,      /* of a diffuse material */
};

typedef struct ALIGNED(16) {
    ColorInput color;
    uint32_t kind; /* a BsdfKind, or one of the two above */
    uint32_t flags;
    uint32_t normal_map; /* a texture or NONE, as is the bump */
    uint32_t bump;
    NumberInput roughness;
    NumberInput metallic;
    NumberInput opacity;
    NumberInput amount; /* of a mix's second part */
    uint32_t parts[2];
    float ior;
    float clearcoat;
    float clearcoat_roughness;
    float normal_scale;
    float bump_height;
    Vec3 conductor_eta;
    Vec3 conductor_k;
    NumberInput transmission;
    NumberInput specular;
    ColorInput specular_color;
} Material;

static_assert(sizeof(Material) == 160, "both compilers must agree");

/* Whether it needs FEATURE_PRINCIPLED_EXTENSIONS. */
DEVICE bool uses_extensions(const Material *material)
{
    return material->kind == BSDF_PRINCIPLED &&
           (material->flags != 0 || material->transmission.texture != NONE);
}
