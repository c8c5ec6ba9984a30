/* The asset of an `image` node that has `pixels` in place of a file. */
#pragma once

#include "src/compile/compiler.h"

/* It is cached by the hash of its pixels, so equal arrays are converted and uploaded once. */
Asset *inline_image(Compiler *compiler, const Node *node);
