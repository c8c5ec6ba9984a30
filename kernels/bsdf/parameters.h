/* A BSDF's parameters: a material at one point, with its textures already looked up. */
#pragma once

#include "kernels/bsdf/parameter_table.h"
#include "kernels/math/vector.h"

typedef enum {
    BSDF_DIFFUSE,
    BSDF_METAL,
    BSDF_GLASS,
    BSDF_PLASTIC,
    BSDF_PRINCIPLED,
    BSDF_KIND_COUNT
} BsdfKind;

#define BSDF_FIELD_Number float
#define BSDF_FIELD_Index float
#define BSDF_FIELD_Color Vec3
#define BSDF_FIELD_Lengths Vec3
#define AS_BSDF_FIELD(ID, name, type, ...) BSDF_FIELD_##type name;

/* What is costly, and does not depend on wi; see prepare.h. */
typedef struct {
    Vec3 coat_albedo;            /* at wo */
    float lost;                  /* by a mirror, of the light from wo */
    Vec3 film_gain;              /* what the film adds to the reflectance of a rough solid */
    float clearcoat_reflectance; /* at wo, as is the next; only a lone part has them */
    float sheen_reflectance;
} PreparedTerms;

/* Colours, roughnesses and amounts are in [0, 1]. A kind reads only the fields that it needs. */
typedef struct {
    BsdfKind kind;
    Vec3 color;
    float roughness;

    /* Principled. */
    float metallic;
    Vec3 metal_color; /* the same as `color`, but in the specular-glossiness model */

    /* The shading frame's x lies along the anisotropy. The thin film's index and thickness are
     * relative to the medium outside. */
    LOBE_PARAMETERS(AS_BSDF_FIELD)
    Vec3 clearcoat_normal; /* in the shading frame */

    /* Metal: the complex index, eta + i k. */
    Vec3 conductor_eta;
    Vec3 conductor_k;

    float ior; /* of a coat or a sheet: the material's index over that of the medium outside it */
    float eta; /* of a solid that refracts: the index beyond over the index on wo's side */

    PreparedTerms prepared;
    const float *tables; /* see albedo.h */

    bool is_lone_part;         /* principled, on a camera path, and all metal, glass or diffuse */
    bool has_specular_tint;    /* `specular`, `specular_color` and `iridescence` count */
    bool has_clearcoat_normal; /* one that differs from the shading normal */
    bool exact_fresnel;        /* metal is coloured by its complex index, not by `color` */
    bool thin;                 /* glass is a sheet, not the boundary of a solid */
    bool is_inside;            /* wo is inside the solid */
    bool keeps_radiance;       /* refraction does not scale it by 1 / eta^2 */
    bool importance;           /* the path began at a light, not at the camera */
} Bsdf;

#define BSDF_VALUE_Number(number) (float)(number)
#define BSDF_VALUE_Index(number) (float)(number)
#define BSDF_VALUE_Color(number) broadcast((float)(number))
#define BSDF_VALUE_Lengths(number) broadcast((float)(number))
#define AS_BSDF_DEFAULT(ID, name, type, lobe, fallback, ...) \
    bsdf->name = BSDF_VALUE_##type(fallback);

/* The defaults are constants, so a kernel that keeps one has none of that lobe's code. */
DEVICE void set_default_lobes(Bsdf *bsdf)
{
    LOBE_PARAMETERS(AS_BSDF_DEFAULT)
    bsdf->is_lone_part = false;
    bsdf->has_specular_tint = false;
    bsdf->has_clearcoat_normal = false;
    bsdf->clearcoat_normal = vec3(0.0f, 0.0f, 1.0f);
}

/* A layer dims what lies under it by what it reflects on the camera's side alone, as in glTF. That
 * conserves energy over anything, but is not reciprocal. A path from a light goes toward the
 * camera, so that side is then wi's. */
DEVICE Vec3 camera_side(const Bsdf *bsdf, Vec3 wo, Vec3 wi)
{
    return bsdf->importance ? wi : wo;
}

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

DEVICE bool has_glass(const Bsdf *bsdf)
{
    return bsdf->kind == BSDF_GLASS ||
           (bsdf->kind == BSDF_PRINCIPLED && principled_glass_share(bsdf) > 0.0f);
}

/* Whether light from the far side of the surface can reach wo. A subsurface walk does not count. */
DEVICE bool bsdf_transmits(const Bsdf *bsdf)
{
    return has_glass(bsdf) || bsdf->diffuse_transmission > 0.0f;
}

/* How much of the material has a diffuse base. */
DEVICE float diffuse_share(const Bsdf *bsdf)
{
    if (bsdf->kind == BSDF_PRINCIPLED) {
        return principled_diffuse_share(bsdf);
    }
    return bsdf->kind == BSDF_DIFFUSE || bsdf->kind == BSDF_PLASTIC ? 1.0f : 0.0f;
}
