/* Sets up photon mapping: the CDF over the lights, the sphere that distant lights aim at, and the
 * first gather radius. */
#pragma once

#include "src/compile/compiler.h"

/* The lights must be complete. */
void set_up_photons(Compiler *compiler, const Node *node);
