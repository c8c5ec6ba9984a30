/* Gives the scene its shapes: the cache's flat scene for them, or else a new one. */
#pragma once

#include "src/compile/compiler.h"

/* The references must be resolved. Its textures have no images before bind_images. */
bool compile_shapes(Compiler *compiler);
