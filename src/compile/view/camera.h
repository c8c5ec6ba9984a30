/* Aims a camera. */
#pragma once

#include "src/compile/compiler.h"

/* Without a node, it frames the scene. The film's size and the instances' bounds must be known. */
bool compile_camera(Compiler *compiler, const Node *node, Viewpoint *viewpoint);
