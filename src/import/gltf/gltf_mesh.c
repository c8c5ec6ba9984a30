/* Makes a Mesh of each glTF primitive. */
#include <math.h>

#include "src/base/memory.h"
#include "src/import/gltf/gltf_parts.h"

static float component(const void *packed, size_t index, int type, bool is_normalized)
{
    union {
        int8_t bytes[3];
        uint8_t unsigned_bytes[3];
        int16_t shorts[3];
        uint16_t unsigned_shorts[3];
    } raw;
    memcpy(&raw, packed, sizeof raw);
    switch (type) {
    case GLTF_BYTE:
        return is_normalized ? fmaxf((float)raw.bytes[index] / INT8_MAX, -1)
                             : (float)raw.bytes[index];
    case GLTF_UNSIGNED_BYTE:
        return (float)raw.unsigned_bytes[index] / (is_normalized ? UINT8_MAX : 1);
    case GLTF_SHORT:
        return is_normalized ? fmaxf((float)raw.shorts[index] / INT16_MAX, -1)
                             : (float)raw.shorts[index];
    default:
        return (float)raw.unsigned_shorts[index] / (is_normalized ? UINT16_MAX : 1);
    }
}

/* assimp copies integer components into its floats bit for bit, so they are still there to be
 * converted. Its flip of v, which glTF measures from the top, then has to be redone. */
static void unpack(const Gltf *gltf, const Json *primitive, const char *attribute,
                   struct aiVector3D *vectors, size_t count)
{
    const Json *accessor =
        gltf_follow(gltf, json_member(primitive, "attributes"), attribute, "accessors");
    if (!vectors || !accessor || gltf_component_size(accessor) == sizeof(float)) {
        return;
    }
    int type = (int)json_number(accessor, "componentType", 0);
    const Json *normalized = json_member(accessor, "normalized");
    bool is_normalized = normalized && normalized->kind == JSON_TRUE;
    bool is_uv = attribute[0] == 'T';
    for (size_t i = 0; i < count; i++) {
        const struct aiVector3D packed = vectors[i];
        float y = component(&packed, 1, type, is_normalized);
        vectors[i].x = component(&packed, 0, type, is_normalized);
        vectors[i].y = is_uv ? 1 - y : y;
        vectors[i].z = component(&packed, 2, type, is_normalized);
    }
}

static void unpack_attributes(const Gltf *gltf, const Json *primitive, struct aiMesh *source,
                              unsigned uv_set)
{
    unpack(gltf, primitive, "POSITION", source->mVertices, source->mNumVertices);
    unpack(gltf, primitive, "NORMAL", source->mNormals, source->mNumVertices);
    if (uv_set < AI_MAX_NUMBER_OF_TEXTURECOORDS) {
        char *attribute = format_text("TEXCOORD_%u", uv_set);
        unpack(gltf, primitive, attribute, source->mTextureCoords[uv_set], source->mNumVertices);
        release(attribute);
    }
}

/* assimp drops a face with a bad index and says nothing, so only the count shows it. */
static bool check_face_count(const Gltf *gltf, const Json *primitive, const struct aiMesh *source)
{
    double mode = json_number(primitive, "mode", GLTF_TRIANGLES);
    double corners = gltf_corner_count(gltf, primitive);
    double faces = mode == GLTF_TRIANGLES ? floor(corners / 3) : corners - 2;
    return mode < GLTF_TRIANGLES || source->mNumFaces >= faces ||
           gltf_fail(gltf, primitive,
                     "a vertex index is out of range: the primitive has %u, counted from 0",
                     source->mNumVertices);
}

bool gltf_read_mesh(Import *import, struct aiMesh *source, Mesh *mesh)
{
    const Gltf *gltf = import->document;
    /* assimp's name is "meshes[2]", or "meshes[2]-1" for one of several primitives. */
    const char *label = source->mName.data;
    const Json *json = gltf_item(gltf, "meshes", gltf_label_index(label, '['));
    const Json *primitive =
        json_item(json_member(json, "primitives"), fmax(gltf_label_index(label, '-'), 0));
    const struct aiMaterial *material = import->scene->mMaterials[source->mMaterialIndex];
    unsigned uv_set = gltf_uv_set(material);
    unpack_attributes(gltf, primitive, source, uv_set);
    if (!check_face_count(gltf, primitive, source) ||
        !import_geometry(import, source, json_string(json, "name", label), uv_set, mesh)) {
        return false;
    }
    import_colors(source, mesh);
    const Json *description = gltf_follow(gltf, primitive, "material", "materials");
    if (description) {
        MeshMaterial *own = import_new_material(mesh, json_string(description, "name", ""));
        own->tinted_by_vertices = mesh->colors.count > 0;
        gltf_read_material(import, material, description, own);
    }
    return true;
}
