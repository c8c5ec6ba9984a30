/* Gathers the scene's lights: its light nodes, and every primitive that emits. */
#pragma once

#include "src/compile/compiler.h"

/* The shapes must be compiled, and their images bound. */
bool compile_lights(Compiler *compiler);
