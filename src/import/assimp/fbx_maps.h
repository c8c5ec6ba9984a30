/* The images of an FBX material. */
#pragma once

#include "src/import/assimp/import.h"

/* Sets those that have a use, and warns of the others. */
void fbx_read_maps(Import *import, const struct aiMaterial *source, MeshMaterial *material);
