/* Draco's decoder, for C. None of these uses the renderer's heap. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct DracoMesh DracoMesh;

typedef enum { DRACO_DECODED, DRACO_DAMAGED, DRACO_OUT_OF_MEMORY } DracoStatus;

typedef struct {
    uint32_t component_type; /* as glTF numbers them */
    uint32_t width;
    bool is_normalized;
} DracoAttribute;

/* Decodes a mesh or a point cloud. Data that asks for more than `largest_block` bytes at once is
 * taken to be damaged. */
DracoStatus draco_decode(const uint8_t *bytes, size_t size, size_t largest_block, DracoMesh **mesh);

uint32_t draco_vertex_count(const DracoMesh *mesh);
uint32_t draco_triangle_count(const DracoMesh *mesh);
void draco_copy_indices(const DracoMesh *mesh, uint32_t *indices);

/* False if there is none with this id, or glTF has no such type. */
bool draco_find_attribute(const DracoMesh *mesh, uint32_t id, DracoAttribute *attribute);

/* Writes an element for each vertex, with no gaps. False if the attribute lacks one. */
bool draco_copy_attribute(const DracoMesh *mesh, uint32_t id, uint8_t *elements);

void draco_free(DracoMesh *mesh);

#ifdef __cplusplus
}
#endif
