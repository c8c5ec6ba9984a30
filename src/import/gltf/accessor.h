/* Typed arrays within the buffers. */
#pragma once

#include "src/import/gltf/document.h"

typedef enum {
    GLTF_BYTE = 5120,
    GLTF_UNSIGNED_BYTE,
    GLTF_SHORT,
    GLTF_UNSIGNED_SHORT,
    GLTF_INT, /* not in the specification, but exporters write indices with it */
    GLTF_UNSIGNED_INT,
    GLTF_FLOAT,
} ComponentType;

/* It has been checked against its buffers, so reading it cannot fail. A zeroed one is absent. */
typedef struct {
    json_t *json;
    uint32_t count;
    uint32_t width; /* components in an element */
    ComponentType type;
    bool is_normalized;
    const uint8_t *bytes; /* NULL if every element is zero, but for the sparse ones */
    size_t stride;
    uint32_t sparse_count;
    ComponentType sparse_index_type;
    const uint8_t *sparse_indices;
    const uint8_t *sparse_values;
} Accessor;

/* Some of an accessor's elements. */
typedef struct {
    uint32_t *indices; /* ascending; NULL for the first `count` */
    uint32_t count;
} Selection;

/* The accessor that a member refers to, whose elements must have from `least` to `most`
 * components. It is absent if the member is, and after an error. */
Accessor gltf_accessor(Gltf *gltf, json_t *object, const char *key, uint32_t least, uint32_t most);

/* An accessor without a buffer view can claim any count at no cost. Call this before allocating by
 * one. */
bool gltf_check_count(Gltf *gltf, const Accessor *accessor);

/* Gives `width` floats for each selected element, in new memory. Components that the accessor
 * lacks are 0. */
float *accessor_floats(const Accessor *accessor, Selection selection, size_t width);

/* Gives every element of an accessor of whole numbers, in new memory. */
uint32_t *accessor_indices(const Accessor *accessor);

size_t component_size(ComponentType type);
