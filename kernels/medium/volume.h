/* What fills the inside of a shape: a solid that refracts, a medium, or both. */
#pragma once

#include "kernels/math/vector.h"

/* Homogeneous; the coefficients are per unit of length. */
typedef struct {
    Vec3 absorption;
    Vec3 scattering;
    float anisotropy;
} Medium;

typedef struct {
    float ior; /* 0 unless it is a solid */
    int32_t priority;
    uint32_t is_hidden;     /* from camera rays, which cross its boundary only to keep track */
    uint32_t is_shadowless; /* see SURFACE_SHADOWLESS */
    Medium medium;
} Volume;

/* The scene's first volume is all the space outside the others, and has the camera's medium. */
enum { NO_VOLUME = 0, VOLUME_BITS = 21, MAX_VOLUMES = 1 << VOLUME_BITS };
