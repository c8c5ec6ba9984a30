/* Compiles a texture node, with all that it holds, to a program. */
#pragma once

#include "src/compile/compiler.h"

/* Appends the program to the scene's instructions, and makes the textures of its images. The node
 * must be within MAX_TEXTURE_DEPTH. A failure sets the compiler's `has_failed`. */
Texture compile_program(Compiler *compiler, const Node *node, TextureUse use);
