/* What is known of a texture program only once its images have been read. */
#pragma once

#include "src/compile/compiler.h"

/* Sets the texture's bump steps, and its size, which is that of its largest image. Gives the hash
 * of its contents. Its images must have their keys. */
uint64_t complete_program(const Compiler *compiler, Texture *texture);
