/* A scene's views: one for each of its cameras, or for each in a camera file. */
#pragma once

#include "src/compile/compiler.h"

/* Reads the file that the overrides name. If neither they nor the scene give the film a size, they
 * get that of its first camera. */
bool read_camera_file(Compiler *compiler, SceneOverrides *overrides);

/* Compiles them all, and gives the scene the camera and the medium of its `first_view`. */
bool compile_views(Compiler *compiler);

/* Sets `served_end`, once the lights and the integrator are compiled. */
void find_served_views(Compiler *compiler);
