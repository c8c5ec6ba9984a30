/* A geometry is baked without materials, but its grids may leave out a copy of a primitive only if
 * the first hides it in every instance. This sums up what the instances make of each run. */
#pragma once

#include "src/compile/compiler.h"

/* Fills the flat scene's geometry_uses and run_uses, once it has its surfaces. */
void note_geometry_uses(FlatScene *flat, const Scene *scene);
