/* The checks of mesh and points nodes that have to wait until their models have been read. */
#pragma once

#include "src/compile/compiler.h"

bool check_models(Compiler *compiler);
