/* Makes a light of every primitive that emits. */
#pragma once

#include "src/compile/compiler.h"
#include "src/compile/lights/light_tree.h"

/* The surfaces and their textures must be complete. */
bool add_emitters(Compiler *compiler, LightList *list);
