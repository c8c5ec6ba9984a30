/* From assimp's vertices and faces to a Mesh. Lines have no area, so they are left out. */
#include "src/base/memory.h"
#include "src/import/assimp/import.h"
#include "src/import/mesh/mesh_builder.h"

static void add_values(MeshBuilder *builder, Attribute attribute, const struct aiVector3D *vectors,
                       size_t count)
{
    size_t width = attribute_width(attribute);
    if (!vectors) {
        return;
    }
    float *values = array_extend(&builder->values[attribute], width * count);
    for (size_t i = 0; i < count; i++) {
        memcpy(values + width * i, &vectors[i], width * sizeof(float));
    }
}

/* Each gives NULL, or else what is wrong. */
static const char *add_vertices(MeshBuilder *builder, const struct aiMesh *source, unsigned uv_set)
{
    if (source->mNumVertices > MESH_MAX_VALUES) {
        return "the vertices pass the limit of a billion";
    }
    add_values(builder, POSITION, source->mVertices, source->mNumVertices);
    add_values(builder, NORMAL, source->mNormals, source->mNumVertices);
    if (uv_set < AI_MAX_NUMBER_OF_TEXTURECOORDS) {
        add_values(builder, UV, source->mTextureCoords[uv_set], source->mNumVertices);
    }
    for (size_t i = 0; i < builder->values[POSITION].count; i += 3) {
        if (!is_finite_point(&builder->values[POSITION].items[i])) {
            return "a vertex is NaN, infinite or too large";
        }
    }
    return NULL;
}

static const char *add_face(MeshBuilder *builder, const struct aiFace *face)
{
    for (unsigned i = 0; i < face->mNumIndices; i++) {
        if (face->mIndices[i] >= mesh_builder_value_count(builder, POSITION)) {
            return "a vertex index is out of range";
        }
        array_push(&builder->face[POSITION], face->mIndices[i]);
    }
    return mesh_builder_end_face(builder, MESH_NONE);
}

bool import_geometry(const Import *import, const struct aiMesh *source, const char *name,
                     unsigned uv_set, Mesh *mesh)
{
    MeshBuilder builder = {0};
    const char *problem = add_vertices(&builder, source, uv_set);
    for (unsigned i = 0; i < source->mNumFaces && !problem; i++) {
        problem = add_face(&builder, &source->mFaces[i]);
    }
    bool is_cloud = source->mPrimitiveTypes == aiPrimitiveType_POINT;
    if (!problem && (is_cloud || builder.indices[POSITION].count > 0)) {
        mesh_builder_finish(&builder, mesh);
    }
    mesh_builder_free(&builder);
    return !problem || fail(import->error, STATUS_BAD_SCENE, "%s: in the mesh '%s', %s",
                            import->path, name, problem);
}

void import_colors(const struct aiMesh *source, Mesh *mesh)
{
    if (!source->mColors[0]) {
        return;
    }
    mesh->colors.count = mesh->positions.count;
    mesh->colors.values = allocate(mesh->colors.count, 3 * sizeof(float));
    for (size_t i = 0; i < mesh->colors.count; i++) {
        const struct aiColor4D *color = &source->mColors[0][i];
        const float components[] = {color->r, color->g, color->b};
        for (size_t j = 0; j < 3; j++) {
            mesh->colors.values[3 * i + j] = fminf(fmaxf(components[j], 0), 1);
        }
    }
}
