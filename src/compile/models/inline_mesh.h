/* Makes a model of the lists in a mesh or points node. */
#pragma once

#include "src/compile/compiler.h"

/* The cache's model for these lists, made now if it has none. NULL after a failure. */
Asset *inline_model(Compiler *compiler, const Node *node);
