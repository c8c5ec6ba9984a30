/* Morphing and linear blend skinning. */
#pragma once

#include "src/import/rig/rig.h"

typedef struct {
    const double *weights; /* one for each of the primitive's morph targets */
    const Affine *joints;  /* from the bind pose to the mesh's space; NULL if there is no skin */
} Deformation;

/* `mesh` starts as a shallow copy of the primitive's. Each attribute that changes gets new values
 * in the arena. False if a position leaves the range of a float. */
bool deform(const RigPrimitive *primitive, Deformation deformation, Mesh *mesh, Arena *arena);
