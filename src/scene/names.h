/* The names that Cryptomatte knows objects and materials by. */
#pragma once

#include "src/scene/compiler.h"

/* Of the node that names it, if there is one, and else of the shape's file or type. */
const char *object_name(const Node *shape, const Node *namer);

const char *material_name(const Node *material);

/* Lists a name in its kind's manifest, and gives its id. */
uint32_t register_name(Compiler *compiler, int kind, const char *name);

/* Gives the scene the attributes that hold the manifests. */
void describe_names(Compiler *compiler);
