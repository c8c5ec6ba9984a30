/* A second opinion on a ray's nearest hit: every primitive of every instance, in doubles, with none
 * of the kernels' tests. Floats may differ from it only near an edge, so it gives a range. */
#pragma once

#include "src/compile/scene.h"

typedef struct {
    double earliest; /* no hit comes before this t; infinite if none can */
    double latest;   /* a hit is certain by this t; infinite if none is */
} HitRange;

/* `doubt` is how far rounding may move the ray. */
HitRange exact_hit(const Scene *scene, Ray ray, double doubt);
