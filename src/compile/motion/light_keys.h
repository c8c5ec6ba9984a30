/* Light nodes, and the lights of files, that move while the shutter is open. */
#pragma once

#include "src/compile/compiler.h"
#include "src/compile/lights/light_tree.h"

/* Widens a point light's bounds to wherever it goes and points. */
void sweep_light_bounds(Compiler *compiler, const PlacedNode *placed, LightBounds *bounds);

/* After each of the compiler's lights has been added to the scene's. */
void note_light_records(Compiler *compiler);

/* Fills the scene's light_keys, once its lights are final. */
void add_light_keys(Compiler *compiler);
