/* Decides which light is sharp: so much brighter than the rest that BSDF samples through glass
 * would find it only as fireflies. See kernels/integrators/manifold/ownership.h. */
#pragma once

#include "src/compile/compiler.h"

/* Turns manifold sampling on if the scene has both smooth solid glass and sharp light. */
void find_sharp_lights(Compiler *compiler);

/* Whether it would have decided the same for another camera. */
bool has_same_sharp_lights(const Scene *scene, const Camera *camera);
