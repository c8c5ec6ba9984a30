/* A material at one point, with its textures already looked up. */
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

/* Colours, roughnesses and amounts are in [0, 1]. A kind reads only the fields that it needs. */
typedef struct {
    BsdfKind kind;
    Vec3 color;
    float roughness;

    /* Principled. */
    float metallic;
    float transmission;
    float clearcoat;
    float clearcoat_roughness;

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
