/* Gives a point light or a spot the profile of an IES file; see kernels/light/profile.h. */
#pragma once

#include "src/compile/compiler.h"

/* For a node that has a `profile`, and whose light is otherwise complete. Fails if the file does.
 * `typical` gets the root mean square of the profile within the light's cone. */
bool add_profile(Compiler *compiler, const PlacedNode *placed, PointLight *light, float *typical);
