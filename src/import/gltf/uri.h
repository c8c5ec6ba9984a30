/* The URIs of buffers and images: data URIs, and the names of files. */
#pragma once

#include "src/base/text.h"
#include "src/import/gltf/document.h"

bool is_data_uri(const char *uri);

/* The parser takes several times longer over a string than decoding it does. This gives the JSON
 * with a short reference in place of each long data URI, or no text if it has none. */
Text gltf_cut_payloads(Gltf *gltf, Bytes json);

/* Decodes the object's `uri` into new memory, with a zero after it. NULL after an error. */
char *gltf_decode_data_uri(Gltf *gltf, json_t *object, size_t *size);

/* Finds the file that a URI names, beside the model's. Gives a new string, or NULL. */
char *gltf_find_file(Gltf *gltf, const char *uri);
