/* Multiplies out the nested assemblies into the two levels that rays see: the world's geometry, and
 * one flat list of instances. */
#pragma once

#include "src/compile/geometry/assembly.h"

/* Fills the scene's geometries, instances and surfaces, and the compiler's fixtures. It takes the
 * world's shapes away from its assembly. */
bool place_assemblies(Compiler *compiler, Assemblies *assemblies);
