#include "src/import/gltf/draco.h"

#include <draco/compression/decode.h>

/* Draco allocates by the counts in its data before it reads what they count, and has no hook for
 * an allocator. So gltf.mk links this in place of operator new, to refuse a block that is too large
 * while this thread decodes. */
void *limited_new(size_t size) __asm__("__wrap__Znwm");
void *plain_new(size_t size) __asm__("__real__Znwm");

namespace
{
struct BlockTooLarge : std::bad_alloc {
};

thread_local size_t block_limit = SIZE_MAX;
} // namespace

void *limited_new(size_t size)
{
    if (size > block_limit) {
        throw BlockTooLarge();
    }
    return plain_new(size);
}

struct DracoMesh : draco::Mesh {
};

static bool decode_into(DracoMesh *mesh, const uint8_t *bytes, size_t size)
{
    draco::DecoderBuffer buffer;
    buffer.Init(reinterpret_cast<const char *>(bytes), size);
    auto type = draco::Decoder::GetEncodedGeometryType(&buffer);
    draco::Decoder decoder;
    if (type.ok() && type.value() == draco::POINT_CLOUD) {
        return decoder.DecodeBufferToGeometry(&buffer, static_cast<draco::PointCloud *>(mesh)).ok();
    }
    return decoder.DecodeBufferToGeometry(&buffer, static_cast<draco::Mesh *>(mesh)).ok();
}

DracoStatus draco_decode(const uint8_t *bytes, size_t size, size_t largest_block, DracoMesh **mesh)
{
    DracoStatus status = DRACO_DAMAGED;
    block_limit = largest_block;
    try {
        auto decoded = std::make_unique<DracoMesh>();
        if (decode_into(decoded.get(), bytes, size)) {
            *mesh = decoded.release();
            status = DRACO_DECODED;
        }
    } catch (const BlockTooLarge &) {
        status = DRACO_DAMAGED;
    } catch (const std::bad_alloc &) {
        status = DRACO_OUT_OF_MEMORY;
    } catch (const std::exception &) {
        status = DRACO_DAMAGED;
    }
    block_limit = SIZE_MAX;
    return status;
}

uint32_t draco_vertex_count(const DracoMesh *mesh)
{
    return mesh->num_points();
}

uint32_t draco_triangle_count(const DracoMesh *mesh)
{
    return mesh->num_faces();
}

void draco_copy_indices(const DracoMesh *mesh, uint32_t *indices)
{
    for (draco::FaceIndex face(0); face < mesh->num_faces(); ++face) {
        for (draco::PointIndex corner : mesh->face(face)) {
            *indices++ = corner.value();
        }
    }
}

bool draco_find_attribute(const DracoMesh *mesh, uint32_t id, DracoAttribute *attribute)
{
    /* Draco lists the integers of up to 32 bits in glTF's order. */
    const uint32_t gltf_byte = 5120;
    const uint32_t gltf_float = 5126;
    const draco::PointAttribute *found = mesh->GetAttributeByUniqueId(id);
    if (!found || !found->buffer()) {
        return false;
    }
    draco::DataType type = found->data_type();
    bool is_integer = type >= draco::DT_INT8 && type <= draco::DT_UINT32;
    attribute->component_type = is_integer ? gltf_byte + (type - draco::DT_INT8) : gltf_float;
    attribute->width = found->num_components();
    attribute->is_normalized = found->normalized();
    return is_integer || type == draco::DT_FLOAT32;
}

bool draco_copy_attribute(const DracoMesh *mesh, uint32_t id, uint8_t *elements)
{
    const draco::PointAttribute *attribute = mesh->GetAttributeByUniqueId(id);
    size_t size = attribute->num_components() * draco::DataTypeLength(attribute->data_type());
    if (!attribute->is_mapping_identity() && attribute->indices_map_size() < mesh->num_points()) {
        return false;
    }
    for (draco::PointIndex point(0); point < mesh->num_points(); ++point) {
        draco::AttributeValueIndex value = attribute->mapped_index(point);
        if (attribute->GetBytePos(value) + size > attribute->buffer()->data_size()) {
            return false;
        }
        memcpy(elements + point.value() * size, attribute->GetAddress(value), size);
    }
    return true;
}

void draco_free(DracoMesh *mesh)
{
    delete mesh;
}
