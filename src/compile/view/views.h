/* A scene's views: one for each of its cameras. */
#pragma once

#include "src/compile/compiler.h"

/* Compiles them all, and gives the scene the camera and the medium of its `first_view`. */
bool compile_views(Compiler *compiler);

/* Sets `served_end`, once the lights and the integrator are compiled. */
void find_served_views(Compiler *compiler);
