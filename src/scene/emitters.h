/* Makes a light of every primitive that emits. */
#pragma once

#include "src/scene/compiler.h"
#include "src/scene/light_tree.h"

/* The surfaces and their textures must be complete. */
bool add_emitters(Compiler *compiler, LightList *list);
