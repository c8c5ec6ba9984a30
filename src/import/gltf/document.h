/* A glTF file while it is being read, and checked access to its JSON.
 *
 * The first error sticks. After one, the functions here give their defaults, so a reader can fetch
 * several properties and then look at `has_failed` once. A NULL object has no members. */
#pragma once

#include <jansson.h>

#include "src/base/map.h"
#include "src/import/contents.h"
#include "src/import/rig/rig.h"

typedef struct {
    const uint8_t *bytes;
    size_t size;
} Bytes;

typedef struct {
    const Contents *contents;
    Error *error;
    bool has_failed;
    Model *model;
    Rig *rig;
    json_t *root;
    Bytes binary_chunk;    /* a GLB's own buffer */
    ARRAY(Bytes) payloads; /* the base64 that was cut from the JSON; see gltf_cut_payloads */
    Bytes *buffers;
    Bytes *decompressed_views; /* one for each buffer view; empty until it is needed */
    Bytes *image_views;        /* one for each image; likewise */
    size_t input_size;         /* of the file and the buffers beside it */
    double claimed_bytes;      /* see gltf_claim */
    double memory_limit;
    ARRAY(void *) temporaries; /* released when the reading ends */
    Map warnings;
    Map material_by_use;
} Gltf;

/* Finds and parses the JSON, in a GLB or not. Close the document either way. */
bool gltf_open(Gltf *gltf, const Contents *contents, Model *model, Error *error);
void gltf_close(Gltf *gltf);

/* Reports an error at the JSON path of the object's member, or of the object itself if `key` is
 * NULL. */
PRINTF_LIKE(4)
void gltf_set_error(Gltf *gltf, json_t *object, const char *key, const char *format, ...);
#define gltf_fail(...) (gltf_set_error(__VA_ARGS__), false)

/* Gives each warning once. */
PRINTF_LIKE(2) void gltf_warn(Gltf *gltf, const char *format, ...);

/* Call it before allocating by a count. Many objects can refer to the same data, so a small file
 * can describe more than the memory holds; that fails at the object. */
bool gltf_claim(Gltf *gltf, json_t *object, double bytes);

/* Zeroed memory that lasts until the document is closed. */
void *gltf_temporary(Gltf *gltf, size_t count, size_t item_size);

/* Each gives NULL or the default for a member that is absent or null, and fails at one of another
 * type. */
json_t *gltf_object(Gltf *gltf, json_t *object, const char *key);
json_t *gltf_array(Gltf *gltf, json_t *object, const char *key);
json_t *gltf_array_of_objects(Gltf *gltf, json_t *object, const char *key);
const char *gltf_string(Gltf *gltf, json_t *object, const char *key, const char *otherwise);
bool gltf_bool(Gltf *gltf, json_t *object, const char *key, bool otherwise);
double gltf_number(Gltf *gltf, json_t *object, const char *key, double otherwise);

/* A whole number that is not negative. As the specification allows, it may be written as 2.0. */
size_t gltf_size(Gltf *gltf, json_t *object, const char *key, size_t otherwise);

/* Leaves `numbers` as they are, and gives false, if the member is absent. */
bool gltf_numbers(Gltf *gltf, json_t *object, const char *key, double *numbers, size_t count);

/* The position of a string among `count` words; 0 if the member is absent. */
size_t gltf_choice(Gltf *gltf, json_t *object, const char *key, const char *const *words,
                   size_t count);

/* Fails if the member is absent. */
bool gltf_require(Gltf *gltf, json_t *object, const char *key);

json_t *gltf_extension(Gltf *gltf, json_t *object, const char *name);

/* One of the top-level arrays, such as "nodes", whose items are all objects; or NULL. */
json_t *gltf_list(const Gltf *gltf, const char *name);

/* A member that is an index into `list`; MESH_NONE if it is absent. */
uint32_t gltf_index(Gltf *gltf, json_t *object, const char *key, json_t *list);

/* The same for an item of an array of indices. MESH_NONE only after an error. */
uint32_t gltf_index_at(Gltf *gltf, json_t *array, size_t position, json_t *list);

/* The item of a top-level array that a member refers to; NULL if the member is absent. */
json_t *gltf_follow(Gltf *gltf, json_t *object, const char *key, const char *list);

/* The object's name, or "". */
const char *gltf_name(json_t *object);

/* A copy of that, which the rig owns. */
char *gltf_copy_name(Gltf *gltf, json_t *object);
