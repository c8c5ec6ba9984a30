/* What a mesh or points node can only be checked for once its model has been read. */
#pragma once

#include "src/compile/compiler.h"

bool check_model_use(Compiler *compiler, const Node *node, const Model *model);

/* As a georeferenced scan does. Its coordinates were rounded as they were read. */
void warn_if_far_from_origin(Compiler *compiler, const Node *node, const Model *model);
