/* The first walk over the scene graph. It counts the references to each node, which decide what is
 * instanced, and loads the models. Its time goes with the nodes, not with the models' sizes. */
#pragma once

#include "src/compile/compiler.h"

/* The shapes are flattened apart from the rest, so that moving a light or the camera leaves them
 * in the cache. */
typedef enum { HAS_SHAPES = 1 << 0, HAS_LIGHTS_OR_CAMERA = 1 << 1 } NodeContents;

/* Fills the compiler's references. */
bool resolve_references(Compiler *compiler);

/* The NodeContents of a node, with all that lies below it. */
uint32_t node_contents(const Compiler *compiler, const Node *node);

/* Whether it is a mesh or points, and so has a source. */
bool has_model(const Node *node);

ModelSource *source_of_node(const Compiler *compiler, const Node *node);

/* The references to a group, box, mesh or points. The last two count every node that has the same
 * model in the same pose. */
uint32_t count_uses(const Compiler *compiler, const Node *node);

void references_free(References *references);
