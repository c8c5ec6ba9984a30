/* A glTF file's JSON. assimp 5.2 trusts it too far, and loses parts of it, so we read it too. */
#pragma once

#include "src/import/assimp/import.h"
#include "src/import/gltf/json.h"

enum {
    GLTF_BYTE = 5120,
    GLTF_UNSIGNED_BYTE,
    GLTF_SHORT,
    GLTF_UNSIGNED_SHORT,
    GLTF_UNSIGNED_INT = 5125,
    GLTF_FLOAT
};

enum { GLTF_POINTS = 0, GLTF_TRIANGLES = 4, GLTF_TRIANGLE_STRIP, GLTF_TRIANGLE_FAN };

typedef struct {
    Contents *contents;
    Error *error;
    bool is_binary;
    size_t json_start;
    size_t binary_size; /* of a GLB's own buffer */
    Json root;
} Gltf;

/* Finds and parses the JSON. Release `root` either way. */
bool gltf_open(Gltf *gltf, Contents *contents, Error *error);

/* Refuses what would make assimp crash, or allocate more than the file can fill. */
bool gltf_check(const Gltf *gltf);

/* An item of one of the top-level lists, such as "nodes"; or NULL. */
const Json *gltf_item(const Gltf *gltf, const char *list, double index);

/* The item of `list` whose index is the member `key` of `object`; or NULL. */
const Json *gltf_follow(const Gltf *gltf, const Json *object, const char *key, const char *list);

const Json *gltf_extension(const Json *object, const char *name);

/* The number after `mark` in one of assimp's labels, such as "meshes[2]-1"; or -1. */
double gltf_label_index(const char *label, char mark);

/* In bytes; 0 for an unknown type. */
size_t gltf_component_size(const Json *accessor);

/* The length of a primitive's indices, or without them, of its positions. */
double gltf_corner_count(const Gltf *gltf, const Json *primitive);

/* Finds the file that a URI names. Gives a new string, or NULL. */
char *gltf_find_file(FileRecords *sources, const char *owner, const char *uri);

/* Sets the error, with the line of `place`, or its byte offset in a GLB. */
PRINTF_LIKE(3) void gltf_set_error(const Gltf *gltf, const Json *place, const char *format, ...);
#define gltf_fail(...) (gltf_set_error(__VA_ARGS__), false)
