/* The first look at the nodes: what is named more than once, and which meshes there are. */
#pragma once

#include "src/scene/compiler.h"

/* Reads the mesh files, and makes meshes of the inline ones. */
bool survey_scene(Compiler *compiler);

const MeshSource *source_of_mesh(const Compiler *compiler, const Node *node);

/* How often a group, box or mesh is named. A mesh counts every node that has the same triangles. */
uint32_t count_uses(const Compiler *compiler, const Node *node);
