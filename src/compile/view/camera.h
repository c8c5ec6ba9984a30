/* Aims the scene's camera, or one that frames the scene if it has none. */
#pragma once

#include "src/compile/compiler.h"

/* The film's size and the instances' bounds must be known. */
bool compile_camera(Compiler *compiler);
