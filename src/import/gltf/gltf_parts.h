/* The parts of a Model, made from assimp's reading of a glTF and corrected from its JSON. */
#pragma once

#include "src/import/gltf/gltf_document.h"

bool gltf_read_mesh(Import *import, struct aiMesh *source, Mesh *mesh);

/* A Mesh has one set of texture coordinates: this gives the one that the material needs most. */
unsigned gltf_uv_set(const struct aiMaterial *source);

void gltf_read_material(Import *import, const struct aiMaterial *source, const Json *json,
                        MeshMaterial *material);

/* Adds the node's camera to the model, if it has one. */
bool gltf_add_camera(Import *import, const Json *node, const ModelPlacement *place);
