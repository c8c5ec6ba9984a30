/* Scene graph flattening: multiplies out the nested prototypes into the two levels that rays see,
 * which are the world's geometry and one flat list of instances. */
#pragma once

#include "src/compile/compiler.h"

/* Fills the scene's geometries, and the flat scene's instances and surfaces. */
bool flatten_shapes(Compiler *compiler);

/* Fills the compiler's `lights` and `camera_parent`. The shapes must have been compiled. */
bool flatten_lights_and_camera(Compiler *compiler);
