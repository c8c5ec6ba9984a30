/* Makes a mesh of the lists in a mesh node. */
#pragma once

#include "src/scene/compiler.h"

/* The mesh must be freed even after a failure. */
bool inline_mesh_make(Compiler *compiler, const Node *node, Mesh *mesh);

/* A hash of its contents. */
uint64_t inline_mesh_key(const Mesh *mesh);
