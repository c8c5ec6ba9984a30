/* Applies the properties of FBX nodes that assimp only lists in their metadata. */
#pragma once

#include "src/import/assimp/import.h"

/* Takes the meshes from the nodes that are not shown, unless that would leave none. */
void fbx_hide_nodes(Import *import);

/* Changes the transforms of nodes that do not inherit their parent's scale in the usual way. */
void fbx_apply_inherit_types(const struct aiScene *scene);
