/* The physically based shaders of Maya and 3ds Max, whose parameters assimp passes on unread. */
#pragma once

#include "src/import/assimp/fbx_maps.h"

typedef struct FbxShader FbxShader;

/* NULL if the material has only Phong values. */
const FbxShader *fbx_find_shader(const struct aiMaterial *source);

/* Reads the values that maps may then replace. */
void fbx_read_shader(const struct aiMaterial *source, const FbxShader *shader,
                     MeshMaterial *material);

/* Reads the rest. The maps must have been read, since anisotropy depends on the roughness. */
void fbx_read_further_lobes(Import *import, const struct aiMaterial *source,
                            const FbxShader *shader, MeshMaterial *material);
