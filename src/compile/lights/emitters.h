/* Makes an area light of every primitive that emits. */
#pragma once

#include "src/compile/compiler.h"
#include "src/compile/lights/light_tree.h"

/* For a flat scene that is being built: numbers each instance's lights, and counts and hashes them.
 * The time goes with the instances and surfaces, not with the primitives. */
bool index_emitters(Compiler *compiler);

/* Adds the area lights, in the order of those numbers. The images must be bound. */
void add_emitters(const Compiler *compiler, LightTree *tree, LightList *list);
