/* Material binding: gives each run of a geometry's primitives its material, emission and medium. */
#pragma once

#include "src/compile/compiler.h"

/* Whether instances of these shapes that differ only in their volume_scale need surfaces of their
 * own. */
bool surfaces_depend_on_scale(const PlacedNodes *shapes);

/* Appends a surface for each run. `outer` comes from the instance. A failure sets the compiler's
 * `has_failed`. */
void add_surfaces(Compiler *compiler, const BakedGeometry *geometry, const PlacedNodes *shapes,
                  const InheritedAttributes *outer);
