/* Lists the points of every `points` shape as the splat pass wants them. */
#pragma once

#include "src/compile/compiler.h"

/* The instances and the camera must be complete. */
bool set_up_splat(Compiler *compiler, const Node *node);
