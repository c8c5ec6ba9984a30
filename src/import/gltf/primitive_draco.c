/* KHR_draco_mesh_compression. */
#include <math.h>

#include "src/base/runtime.h"
#include "src/import/gltf/draco.h"
#include "src/import/gltf/primitive.h"

#define DAMAGED "the Draco data is cut off or damaged"

/* Ordinary meshes take a byte or more a vertex, but a regular grid compresses to almost nothing. So
 * a high ratio is believed, up to a point, if the accessors declare it too. */
enum { ORDINARY_VERTICES_PER_BYTE = 8, MOST_VERTICES_PER_BYTE = 4096 };

/* No array of Draco's has more for each vertex, and its entropy decoders' tables are smaller. */
enum { BYTES_PER_VERTEX = 64, TABLE_BYTES = 8 << 20 };

static double most_vertices(const PrimitiveSource *source)
{
    double size = (double)source->draco.size;
    double declared = fmax(source->attributes.items[0].accessor.count, source->indices.count / 3.0);
    return fmax(ORDINARY_VERTICES_PER_BYTE * size, fmin(declared, MOST_VERTICES_PER_BYTE * size));
}

/* The accessors' own counts and types are often wrong, so Draco's are used. */
static const char *take_attribute(const DracoMesh *mesh, SourceAttribute *attribute, Arena *storage)
{
    DracoAttribute found;
    if (!draco_find_attribute(mesh, attribute->draco_id, &found) || found.width > 4) {
        return "the Draco data lacks an attribute that the primitive names";
    }
    const Accessor declared = attribute->accessor;
    Accessor *accessor = &attribute->accessor;
    *accessor = (Accessor){
        .json = declared.json,
        .count = draco_vertex_count(mesh),
        .width = found.width,
        .type = (ComponentType)found.component_type,
        .is_normalized =
            declared.is_normalized || (declared.type == GLTF_FLOAT && found.is_normalized),
        .stride = found.width * component_size((ComponentType)found.component_type),
    };
    uint8_t *elements = arena_allocate(storage, accessor->count * accessor->stride);
    accessor->bytes = elements;
    return draco_copy_attribute(mesh, attribute->draco_id, elements) ? NULL : DAMAGED;
}

/* Draco's faces are always a list, whatever the mode was before they were compressed. */
static void take_indices(const DracoMesh *mesh, PrimitiveSource *source, Arena *storage)
{
    uint32_t count = 3 * draco_triangle_count(mesh);
    bool has_faces = count > 0 && source->mode != GLTF_POINTS;
    source->mode = has_faces ? GLTF_TRIANGLES : GLTF_POINTS;
    source->indices = (Accessor){0};
    if (has_faces) {
        uint32_t *indices = arena_allocate(storage, count * sizeof *indices);
        draco_copy_indices(mesh, indices);
        source->indices = (Accessor){.json = source->json,
                                     .count = count,
                                     .width = 1,
                                     .type = GLTF_UNSIGNED_INT,
                                     .bytes = (const uint8_t *)indices,
                                     .stride = sizeof *indices};
    }
}

static const char *take_mesh(const DracoMesh *mesh, PrimitiveSource *source, Arena *storage)
{
    if (source->attributes.items[0].draco_id == MESH_NONE) {
        return "the Draco extension does not name the positions";
    }
    if (draco_vertex_count(mesh) > 3 * most_vertices(source) ||
        draco_triangle_count(mesh) > UINT32_MAX / 3) {
        return DAMAGED;
    }
    take_indices(mesh, source, storage);
    const char *problem = NULL;
    for (size_t i = 0; i < source->attributes.count && !problem; i++) {
        SourceAttribute *attribute = &source->attributes.items[i];
        problem =
            attribute->draco_id == MESH_NONE ? NULL : take_attribute(mesh, attribute, storage);
    }
    return problem;
}

static void free_mesh(void *mesh)
{
    draco_free(mesh);
}

const char *gltf_decompress_primitive(PrimitiveSource *source, Arena *storage)
{
    size_t largest_block = TABLE_BYTES + BYTES_PER_VERTEX * (size_t)most_vertices(source);
    DracoMesh *mesh = NULL;
    DracoStatus status =
        draco_decode(source->draco.bytes, source->draco.size, largest_block, &mesh);
    if (status == DRACO_OUT_OF_MEMORY) {
        out_of_memory();
    }
    if (status == DRACO_DAMAGED) {
        return DAMAGED;
    }
    Cleanup cleanup;
    cleanup_push(&cleanup, free_mesh, mesh);
    const char *problem = take_mesh(mesh, source, storage);
    cleanup_pop(&cleanup);
    return problem;
}
