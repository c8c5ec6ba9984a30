/* A scene's views: one for each of its cameras, or for each in a camera file. */
#pragma once

#include "src/compile/compiler.h"

/* Reads the file that the overrides name. If neither they nor the scene give the film a size, they
 * get that of its first camera. */
bool read_camera_file(Compiler *compiler, SceneOverrides *overrides);

/* Gives the scene the camera and the medium of the first view that it serves. For view 0 it
 * compiles every camera, so that a fault in any is found before the first is rendered. */
bool compile_views(Compiler *compiler);

/* Sets `served_end`, once the lights and the integrator are compiled. It compiles only the cameras
 * that it must look at, since each of thousands may need a scene of its own. */
bool find_served_views(Compiler *compiler);
