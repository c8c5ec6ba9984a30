/* Dresses a geometry's runs in materials and emission. */
#pragma once

#include "src/scene/compiler.h"

/* Appends a surface for each run. `outer` is the context of the instance, or none for the world. */
bool add_surfaces(Compiler *compiler, const BakedGeometry *geometry, const Parts *parts,
                  const Context *outer);
