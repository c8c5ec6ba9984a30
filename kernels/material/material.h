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
    SHADE_EXTENDED,   /* principled with MaterialExtensions, which would slow the plain one */
    SHADE_METAL_PART, /* this and the next two: one part of such a material; see parts.h */
    SHADE_GLASS_PART,
    SHADE_DIFFUSE_PART,
    SHADE_SUBSURFACE,    /* it is on a random walk inside a shape */
    SHADE_WALK_EXIT,     /* that walk has come to the surface in this round */
    SHADE_NULL_BOUNDARY, /* it goes straight on, through a boundary that has no BSDF */
    SHADE_MEDIUM,        /* it scatters before it gets to a surface */
    SHADE_MISS,
    SHADE_KIND_COUNT
} ShadeKind;

enum {
    MATERIAL_EXTENDED = SHADE_EXTENDED,
    MATERIAL_INVISIBLE = SHADE_NULL_BOUNDARY,
    MATERIAL_MIX = SHADE_KIND_COUNT
};

enum {
    MATERIAL_THIN = 1 << 0,
    MATERIAL_EXACT_FRESNEL = 1 << 1,
    MATERIAL_CLEARCOAT_NORMAL = 1 << 2,    /* the clearcoat ignores the normal map and the bump */
    MATERIAL_SPECULAR_GLOSSINESS = 1 << 3, /* see set_specular_glossiness */
    MATERIAL_SHADOW_CATCHER = 1 << 4,      /* of a diffuse material */
    MATERIAL_BY_PARTS = 1 << 5,            /* of an extended one; see parts.h */
};

#define INPUT_Number NumberInput
#define INPUT_Index NumberInput
#define INPUT_Color ColorInput
#define INPUT_Lengths ColorInput
#define AS_INPUT(ID, name, type, ...) INPUT_##type name;

/* What a plain principled material leaves at its defaults. */
typedef struct ALIGNED(16) {
    LOBE_PARAMETERS(AS_INPUT)
    uint32_t anisotropy_direction; /* a texture or NONE, as is the next */
    uint32_t clearcoat_normal_map;
    float clearcoat_normal_scale;
    float thinnest_film; /* what a 0 in the thickness's texture stands for */
} MaterialExtensions;

typedef struct ALIGNED(16) {
    ColorInput color;
    uint32_t kind; /* a BsdfKind, or a MATERIAL_ kind */
    uint32_t flags;
    uint32_t normal_map; /* a texture or NONE, as is the bump */
    uint32_t bump;
    NumberInput roughness;
    NumberInput metallic;
    NumberInput opacity;
    NumberInput amount; /* of a mix's second part */
    union {
        uint32_t parts[2];   /* of a mix */
        uint32_t extensions; /* of a MATERIAL_EXTENDED: their index among the scene's */
    };
    float ior;
    float clearcoat;
    float clearcoat_roughness;
    float normal_scale;
    float bump_height;
    Vec3 conductor_eta;
    Vec3 conductor_k;
    float transmission;
} Material;

static_assert(sizeof(Material) == 128, "both compilers must agree");
