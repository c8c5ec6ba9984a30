/* Aims a camera. */
#pragma once

#include "src/compile/compiler.h"

/* Without a node, it frames the scene. The film's size and the instances' bounds must be known. */
bool compile_camera(Compiler *compiler, const Node *node, Viewpoint *viewpoint);

/* The same for one in the compiler's camera file. What a file cannot say, it takes from the scene's
 * own camera, if `node` is one: `near`, `medium`, `aperture` and the focus. */
bool compile_file_camera(Compiler *compiler, const Node *node, size_t index, Viewpoint *viewpoint);
