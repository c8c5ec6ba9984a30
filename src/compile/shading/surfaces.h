/* Dresses a geometry's runs in materials, emission and media. */
#pragma once

#include "src/compile/compiler.h"

/* Appends a surface for each run. `outer` comes from the instance. A failure sets the compiler's
 * `has_failed`. */
void add_surfaces(Compiler *compiler, const BakedGeometry *geometry, const Parts *parts,
                  const InheritedAttributes *outer);
