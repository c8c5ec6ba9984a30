/* Buffer views under EXT_meshopt_compression or KHR_meshopt_compression. */
#pragma once

#include "src/import/gltf/document.h"

/* Either extension of a buffer or a view; or NULL. */
json_t *gltf_meshopt_extension(Gltf *gltf, json_t *object);

/* The bytes last until the document is closed. */
bool gltf_decompress_view(Gltf *gltf, json_t *extension, Bytes *view);
