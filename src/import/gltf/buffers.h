/* The binary data of a glTF file. */
#pragma once

#include "src/import/gltf/document.h"

bool gltf_read_buffers(Gltf *gltf);

/* The range that the object's `buffer`, `byteOffset` and `byteLength` give. */
bool gltf_buffer_range(Gltf *gltf, json_t *object, Bytes *range);

/* The bytes of the object's `bufferView`, decompressed if need be. */
bool gltf_view_bytes(Gltf *gltf, json_t *object, Bytes *bytes);
