/* Makes a model of the lists in a mesh or points node. */
#pragma once

#include "src/compile/compiler.h"

/* The model must be freed even after a failure. */
bool inline_model_make(Compiler *compiler, const Node *node, Model *model);

/* A hash of its contents. */
uint64_t inline_model_key(const Model *model);
