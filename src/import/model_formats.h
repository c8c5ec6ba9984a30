/* The readers behind model_read that need assimp. Each fills a zeroed model, which the caller
 * releases if it fails. */
#pragma once

#include "src/import/contents.h"
#include "src/import/model.h"

/* Reads text or GLB, and alters the contents. */
bool gltf_read(Model *model, Contents *contents, Error *error);

bool fbx_read(Model *model, const Contents *contents, Error *error);
