/* Collects the values and faces that a reader finds, in any order, and makes a Mesh of them. */
#pragma once

#include <math.h>
#include <stddef.h>
#include <stdint.h>

#include "src/base/array.h"
#include "src/import/mesh/mesh.h"

enum {
    MESH_MAX_VALUES = 1000000000, /* of each attribute */
    MESH_MAX_TRIANGLES = 1000000000,
    MESH_MAX_CORNERS = 32768, /* of one face, since splitting a concave one is quadratic */
};

/* In the order of an OBJ's v/vt/vn. */
typedef enum { POSITION, UV, NORMAL, COLOR, ATTRIBUTE_COUNT } Attribute;

typedef ARRAY(float) FloatArray;
typedef ARRAY(uint32_t) IndexArray;

/* A face with more than three corners. It is stored as a fan until its positions are known. */
typedef struct {
    uint32_t first_triangle;
    uint32_t corner_count;
} Fan;

/* A zeroed builder is empty. */
typedef struct {
    FloatArray values[ATTRIBUTE_COUNT];
    IndexArray face[ATTRIBUTE_COUNT]; /* the face being read: an index for each corner, or none */
    IndexArray indices[ATTRIBUTE_COUNT];
    IndexArray materials;
    ARRAY(Fan) fans;
    bool colors_are_whole; /* the file declares them as integers */
} MeshBuilder;

static inline size_t attribute_width(Attribute attribute)
{
    return attribute == UV ? 2 : 3;
}

static inline size_t mesh_builder_value_count(const MeshBuilder *builder, Attribute attribute)
{
    return builder->values[attribute].count / attribute_width(attribute);
}

static inline bool is_finite_point(const float *point)
{
    return isfinite(point[0]) && isfinite(point[1]) && isfinite(point[2]);
}

/* Moves `face` into the mesh, or drops it if it has under three corners. An attribute's list counts
 * only if it is as long as the positions'. Gives NULL, or else the limit that the face passes. */
const char *mesh_builder_end_face(MeshBuilder *builder, uint32_t material);

/* Hands the arrays over to the mesh. Every index must be in range, and every position finite. */
void mesh_builder_finish(MeshBuilder *builder, Mesh *mesh);

void mesh_builder_free(MeshBuilder *builder);
