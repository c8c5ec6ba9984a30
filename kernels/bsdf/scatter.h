/* The results of evaluating and sampling a BSDF. Directions are in the shading frame, where the
 * normal is +Z. Both point away from the surface: `wo` back along the path, with wo.z > 0, and `wi`
 * onward. */
#pragma once

#include "kernels/math/vector.h"

typedef struct {
    Vec3 value; /* the BSDF times |wi.z| */
    float pdf;  /* of sampling wi, per solid angle */
} BsdfEval;

typedef enum {
    SCATTER_REFLECTION,
    SCATTER_TRANSMISSION,
    SCATTER_SUBSURFACE /* wi begins a random walk inside the shape; the pdf is 0 */
} ScatterEvent;

typedef struct {
    Vec3 wi;
    Vec3 weight; /* value / pdf; zero if the path ends here */
    float pdf;   /* 0 for a delta lobe, which no light sample can find */
    ScatterEvent event;
} BsdfSample;

/* A direction from one lobe of a BSDF; see lobe.h. */
typedef struct {
    Vec3 wi;
    Vec3 weight; /* unless is_rough */
    bool is_rough;
    ScatterEvent event;
} LobeSample;
