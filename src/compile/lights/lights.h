/* Gathers the scene's lights: its light nodes, and every primitive that emits. */
#pragma once

#include "src/compile/compiler.h"

/* The instances and surfaces must be complete. */
bool compile_lights(Compiler *compiler);
