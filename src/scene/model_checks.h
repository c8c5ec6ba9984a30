/* What a mesh or points node can only be checked for once its model has been read. */
#pragma once

#include "src/scene/compiler.h"

bool check_model_use(Compiler *compiler, const Node *node, const Model *model);
