/* A camera at the other times that blur and flow need. */
#pragma once

#include "src/compile/compiler.h"

/* Appends the compiled camera's keys to the scene's, and tells it where they are. The node is
 * NULL for the default camera. */
bool add_camera_keys(Compiler *compiler, const Node *node, Camera *camera);
