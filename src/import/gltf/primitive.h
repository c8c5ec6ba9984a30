/* A primitive is read in two steps. The first follows the JSON to its data and checks the sizes.
 * The second decodes that data, and may run on several threads at once. */
#pragma once

#include "src/import/gltf/accessor.h"

typedef enum {
    GLTF_POINTS,
    GLTF_LINES,
    GLTF_LINE_LOOP,
    GLTF_LINE_STRIP,
    GLTF_TRIANGLES,
    GLTF_TRIANGLE_STRIP,
    GLTF_TRIANGLE_FAN,
} PrimitiveMode;

/* The attributes that a Mesh has no place for follow those of rig_attribute. */
enum { ROLE_JOINTS = RIG_ATTRIBUTE_COUNT, ROLE_WEIGHTS };

typedef struct {
    Accessor accessor;
    uint32_t role;     /* the colours bring the alphas too */
    uint32_t target;   /* MESH_NONE unless it is a morph target's */
    uint32_t draco_id; /* MESH_NONE unless Draco's data takes the accessor's place */
} SourceAttribute;

typedef struct {
    json_t *json;
    PrimitiveMode mode;
    Accessor indices;
    /* The positions come first, each set's joints just before its weights, and the morph targets
     * last. It is empty if there are no positions. */
    ARRAY(SourceAttribute) attributes;
    Bytes draco;
    const char *problem; /* what the decoding found wrong; or NULL */
} PrimitiveSource;

/* The caller frees the attributes either way. */
bool gltf_find_primitive(Gltf *gltf, json_t *json, PrimitiveSource *source);

/* Fills all of a zeroed primitive but its materials, or else sets the source's `problem`. */
void gltf_decode_primitive(PrimitiveSource *source, RigPrimitive *primitive);

/* Makes the source's accessors those of its Draco data, which lies in `storage` from then on. */
const char *gltf_decompress_primitive(PrimitiveSource *source, Arena *storage);
