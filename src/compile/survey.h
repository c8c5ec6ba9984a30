/* The first look at the nodes: what is named more than once, and which models there are. */
#pragma once

#include "src/compile/compiler.h"

/* Reads the model files, and makes models of the inline lists. */
bool survey_scene(Compiler *compiler);

/* Of a mesh or points node. */
ModelSource *source_of_node(const Compiler *compiler, const Node *node);

/* How often a group, box, mesh or points is named. The last two count every node that has the same
 * model. */
uint32_t count_uses(const Compiler *compiler, const Node *node);

/* Whether it is a mesh or points, and so has a source. */
bool has_model(const Node *node);
