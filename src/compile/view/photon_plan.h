/* Decides where photons start, what they are aimed at, and how widely they are gathered. */
#pragma once

#include "src/compile/compiler.h"

/* The lights must be complete. */
void plan_photons(Scene *scene, const Node *node);
